/** One opened picture, and everything that the reader can do with it. */
import { pick } from "es-toolkit";
import { useEffect, useRef, useState } from "preact/hooks";
import { runJob } from "../../browser/jobs.ts";
import { call, callHost, callPage } from "../../browser/messages.ts";
import { spokenCaption } from "../../browser/phrasing.ts";
import { t } from "../../browser/strings.ts";
import type { Feedback } from "../../shared/correction.ts";
import { captionOf, imageTextOf, passage, withImageText } from "../../shared/description.ts";
import { codeOf, type FailureCode } from "../../shared/failure.ts";
import type { Opened, PageAddress, Worded } from "../../shared/protocol.ts";

export interface PictureState {
  opened?: Opened;
  additions: Worded[];
  answers: string[];
  draft?: Feedback;
  busy: boolean;
  notice: string;
  failure?: FailureCode;
}

export interface PictureActions {
  open(screenshot?: boolean): void;
  more(): void;
  ask(question: string): void;
  edit(draft?: Feedback): void;
  save(feedback: Feedback): void;
  copy(): void;
}

const FRESH: PictureState = { additions: [], answers: [], busy: false, notice: "" };

export function usePicture(address: PageAddress, id: number, startWithMore: boolean): [PictureState, PictureActions] {
  const [state, setState] = useState(FRESH);
  const latest = useRef({ state, screenshot: false, shown: new AbortController() }).current;
  const { signal } = latest.shown;
  const update = (change: Partial<PictureState>): void => setState((latest.state = { ...latest.state, ...change }));
  const load = (): Promise<Opened> => callPage(address, "open", { id, screenshot: latest.screenshot });

  /** One job at a time, however often the reader presses. */
  const perform = (work: () => Promise<void>): void => {
    if (latest.state.busy) return;
    update({ busy: true, notice: "", failure: undefined });
    void work()
      .catch((error: unknown) => update({ failure: codeOf(error) }))
      .finally(() => update({ busy: false }));
  };

  /** The host forgets pictures when idle or restarted, and the page can hand this one over again. */
  const withPicture = <Result>(work: (opened: Opened) => Promise<Result>): Promise<Result> =>
    work(latest.state.opened!).catch(async (error: unknown) => {
      if (codeOf(error) !== "failGone" || (await load()).key !== latest.state.opened!.key) throw error;
      return work(latest.state.opened!);
    });

  const said = (): Worded[] => [latest.state.opened!.description, ...latest.state.additions];

  const more = async (): Promise<void> => {
    const told = said().flatMap(({ passages }) => passages.map((item) => pick(item, ["topic", "regionIds"])));
    const addition = await withPicture(({ key, wording }) => runJob("more", { key, told, wording }, { signal }));
    const additions = [...latest.state.additions, addition];
    update(addition.passages.length ? { additions } : { notice: t("nothingToAdd") });
  };

  const edit = (draft?: Feedback): void => {
    update({ draft, notice: "" });
    void call("backgroundInternal", "keepDraft", { key: latest.state.opened!.key, draft });
  };

  const actions: PictureActions = {
    edit,
    open: (screenshot = false) =>
      perform(async () => {
        latest.screenshot = screenshot;
        const [opened, drafts] = await Promise.all([load(), call("backgroundInternal", "drafts")]);
        update({ opened, draft: drafts[opened.key] });
        if (startWithMore) await more();
      }),
    more: () => latest.state.opened && perform(more),
    ask: (question) =>
      perform(async () => {
        const answer = await withPicture(({ key }) => runJob("ask", { key, question }, { signal }));
        update({ answers: [...latest.state.answers, t("answer", question, captionOf(answer))] });
      }),
    save: (feedback) =>
      perform(async () => {
        const { description, untaught = description } = latest.state.opened!;
        await withPicture(({ key }) => callHost("hostInternal", "correct", { key, feedback, original: untaught }));
        edit(undefined);
        const passages = [passage("user", "caption", feedback.caption)];
        const corrected = withImageText({ kind: description.kind, passages, regions: [] }, imageTextOf(description));
        update({
          opened: { ...latest.state.opened!, untaught, description: corrected },
          additions: [],
          notice: t("saved"),
        });
        // The same words come back tied to regions, which "Describe more" goes on from.
        await load().then(
          (opened) => update({ opened }),
          () => undefined,
        );
      }),
    copy: () =>
      perform(async () => {
        const imageText = imageTextOf(latest.state.opened!.description);
        const parts = said().map(spokenCaption);
        await navigator.clipboard.writeText(
          [...parts, ...(imageText ? [`${t("shortTextMarker")} "${imageText}"`] : [])].join(" "),
        );
        update({ notice: t("copied") });
      }),
  };
  useEffect(() => {
    actions.open();
    return () => latest.shown.abort();
  }, []);
  return [state, actions];
}
