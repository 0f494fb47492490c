/** One opened picture, and everything that the reader can do with it. */
import { useEffect, useRef, useState } from "preact/hooks";
import { runJob } from "../../browser/jobs.ts";
import { call } from "../../browser/messages.ts";
import { spokenCaption, spokenText } from "../../browser/phrasing.ts";
import { t } from "../../browser/strings.ts";
import type { Answered } from "../../shared/description.ts";
import { codeOf, type FailureCode } from "../../shared/failure.ts";
import type { Opened, Worded } from "../../shared/protocol.ts";
import { correcting, type CorrectingActions, type CorrectingState } from "./correcting.ts";

export interface PictureState extends CorrectingState {
  answers: { question: string; answer: Worded & Answered }[];
  /** Whether the long description is still arriving. */
  telling: boolean;
  /** Questions that are not answered yet. */
  asking: number;
  busy: boolean;
  failure?: FailureCode;
}

export interface PictureActions extends CorrectingActions {
  more(): void;
  ask(question: string): void;
  copy(): void;
  /** All that was said, without the marker. */
  plainText(): string;
}

const FRESH: PictureState = { additions: [], answers: [], asking: 0, telling: false, busy: false, notice: "" };

export function usePicture(load: () => Promise<Opened>, startWithMore: boolean): [PictureState, PictureActions] {
  const [state, setState] = useState(FRESH);
  const latest = useRef({
    state,
    jobs: 0,
    last: Promise.resolve(),
    /** Resolves when the picture's text has come, or failed to. */
    read: Promise.resolve(),
    shown: new AbortController(),
    telling: new AbortController(),
  }).current;
  const { signal } = latest.shown;
  const update = (change: Partial<PictureState>): void => setState((latest.state = { ...latest.state, ...change }));

  const enqueue = (work: () => Promise<void>): void => {
    latest.jobs++;
    update({ busy: true, notice: "", failure: undefined });
    latest.last = latest.last
      .then(work)
      .catch((error: unknown) => update({ failure: codeOf(error) }))
      .finally(() => update({ busy: --latest.jobs > 0 }));
  };

  /** For buttons: one job, however often the reader presses. */
  const perform = (work: () => Promise<void>): void => void (latest.jobs || enqueue(work));

  /** The host forgets pictures when idle or restarted, and the page can hand this one over again. */
  const withPicture = <Result>(work: (opened: Opened) => Promise<Result>): Promise<Result> =>
    work(latest.state.opened!).catch(async (error: unknown) => {
      if (codeOf(error) !== "failGone" || (await load()).key !== latest.state.opened!.key) throw error;
      return work(latest.state.opened!);
    });

  const withText = async (opened: Opened): Promise<Opened> => {
    if (!opened.stillReading) return opened;
    const { description, untaught } = await withPicture(({ key, wording }) =>
      runJob("finish", { key, wording }, { signal }),
    );
    return { ...opened, description, untaught, stillReading: false };
  };

  const said = (): Worded[] => [latest.state.opened!.description, ...latest.state.additions];

  /** Asks for one part after another. It holds up no button, and whatever else the reader asks for stops it. */
  const more = async (notice = t("nothingToAdd")): Promise<void> => {
    if (latest.state.telling) return;
    const own = AbortSignal.any([signal, (latest.telling = new AbortController()).signal]);
    update({ telling: true, notice: "", failure: undefined });
    try {
      await latest.read;
      for (let last = notice; ; last = t("endOfMore")) {
        const told = said().flatMap(({ passages }) => passages);
        const part = await withPicture(({ key, wording }) => runJob("more", { key, told, wording }, { signal: own }));
        if (own.aborted) return;
        if (!part.passages.length) return update({ telling: false, notice: last });
        update({ additions: [...latest.state.additions, part] });
      }
    } catch (error) {
      if (!own.aborted) update({ telling: false, failure: codeOf(error) });
    }
  };

  const stopTelling = (): void => {
    latest.telling.abort();
    update({ telling: false });
  };

  const plainText = (): string => {
    const imageText = spokenText(latest.state.opened!.description);
    return [...said().map(spokenCaption), ...(imageText ? [`${t("shortTextMarker")} "${imageText}"`] : [])].join(" ");
  };

  const actions: PictureActions = {
    ...correcting({
      current: () => latest.state,
      update,
      load: () => load().then(withText),
      // A picture is known again by its text too.
      withPicture: (work) => latest.read.then(() => withPicture(work)),
      perform(work) {
        stopTelling();
        perform(work);
      },
    }),
    plainText,
    more: () => void (latest.state.opened && more()),
    ask(question) {
      stopTelling();
      update({ asking: latest.state.asking + 1 });
      enqueue(async () => {
        const earlier = latest.state.answers.at(-1)?.answer.exchange;
        const asked = withPicture(({ key, wording }) => runJob("ask", { key, question, wording, earlier }, { signal }));
        const answer = await asked.finally(() => update({ asking: latest.state.asking - 1 }));
        update({ answers: [...latest.state.answers, { question, answer }] });
      });
    },
    copy: () =>
      perform(async () => {
        await navigator.clipboard.writeText(plainText());
        update({ notice: t("copied") });
      }),
  };
  useEffect(() => {
    enqueue(async () => {
      const [opened, drafts] = await Promise.all([load(), call("backgroundInternal", "drafts")]);
      update({ opened, draft: drafts[opened.key] });
      latest.read = withText(opened).then(
        (whole) => update({ opened: whole }),
        (error: unknown) => update({ opened: { ...opened, stillReading: false }, failure: codeOf(error) }),
      );
      if (startWithMore && !opened.posting && !drafts[opened.key]) void more("");
    });
    return () => latest.shown.abort();
  }, []);
  return [state, actions];
}
