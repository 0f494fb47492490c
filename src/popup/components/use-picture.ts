/** One opened picture, and everything that the reader can do with it. */
import { useEffect, useRef, useState } from "preact/hooks";
import { call, callHost, callPage } from "../../browser/messages.ts";
import { t } from "../../browser/strings.ts";
import type { Feedback } from "../../shared/correction.ts";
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
  const latest = useRef({ state, screenshot: false }).current;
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
    const told = said()
      .map(({ caption }) => caption)
      .join(" ");
    const addition = await withPicture(({ key, wording }) => callHost("hostInternal", "more", { key, told, wording }));
    update(addition.caption ? { additions: [...latest.state.additions, addition] } : { notice: t("nothingToAdd") });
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
        const answer = await withPicture(({ key, wording }) => callHost("hostInternal", "ask", { key, question, wording }));
        update({ answers: [...latest.state.answers, t("answer", question, answer)] });
      }),
    save: (feedback) =>
      perform(async () => {
        const { description, untaught = description } = latest.state.opened!;
        await withPicture(({ key }) => callHost("hostInternal", "correct", { key, feedback, original: untaught }));
        edit(undefined);
        const corrected = { caption: feedback.caption, imageText: description.imageText, regions: [] };
        update({
          opened: { ...latest.state.opened!, untaught, description: corrected },
          additions: [],
          notice: t("saved"),
        });
      }),
    copy: () =>
      perform(async () => {
        const { imageText } = latest.state.opened!.description;
        const parts = said().map(({ caption, translation }) => translation?.text ?? caption);
        await navigator.clipboard.writeText(
          [...parts, ...(imageText ? [`${t("shortTextMarker")} "${imageText}"`] : [])].join(" "),
        );
        update({ notice: t("copied") });
      }),
  };
  useEffect(() => actions.open(), []);
  return [state, actions];
}
