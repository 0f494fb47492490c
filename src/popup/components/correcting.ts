/** Correcting an opened picture, and deciding what that teaches. */
import { call, callHost } from "../../browser/messages.ts";
import { t } from "../../browser/strings.ts";
import { promiseOf, type Feedback, type Saved, type TaughtWord } from "../../shared/correction.ts";
import { captionOf, passage, quotationsOf, type Description } from "../../shared/description.ts";
import type { Opened, Worded } from "../../shared/protocol.ts";

export interface CorrectingState {
  opened?: Opened;
  additions: Worded[];
  draft?: Feedback;
  /** The last save, with the user's text unless it was a denial. */
  saved?: Saved & { feedback?: Feedback };
  notice: string;
}

export interface CorrectingActions {
  /** Opens the editor. */
  correct(): void;
  edit(draft?: Feedback): void;
  save(feedback: Feedback): void;
  deny(word: string): void;
  decide(word: TaughtWord | null): void;
  undo(): void;
}

interface Control {
  current(): CorrectingState;
  update(change: Partial<CorrectingState>): void;
  load(): Promise<Opened>;
  /** Stops the long description, and runs one job however often the reader presses. */
  perform(work: () => Promise<void>): void;
  withPicture<Result>(work: (opened: Opened) => Promise<Result>): Promise<Result>;
}

export function correcting({ current, update, load, perform, withPicture }: Control): CorrectingActions {
  const withOriginal = <Result>(
    work: (request: { key: string; original: Description }) => Promise<Result>,
  ): Promise<Result> =>
    withPicture(({ key, description, untaught = description }) => work({ key, original: untaught }));

  const edit = (draft?: Feedback): void => {
    update({ draft, notice: "" });
    void call("backgroundInternal", "keepDraft", { key: current().opened!.key, draft });
  };

  /** Shows the user's caption or else ours at once, and then the description as it now is, tied to its regions. */
  const show = (change: Partial<CorrectingState>, caption?: string): void => {
    const opened = current().opened!;
    const { description, untaught = description } = opened;
    const passages = [passage("user", "caption", caption ?? ""), ...quotationsOf(description)];
    const meanwhile = caption ? { kind: description.kind, passages, regions: [] } : untaught;
    const shown = { ...opened, untaught, description: meanwhile };
    update({ ...change, opened: shown, additions: [] });
    // The buttons do not wait for it, so the user may have changed something again by then.
    load().then(
      (opened) => current().opened === shown && update({ opened }),
      () => undefined,
    );
  };

  return {
    edit,
    correct: () =>
      perform(async () => {
        const earlier = await withOriginal((request) => callHost("hostInternal", "earlierFeedback", request));
        edit(earlier ?? { caption: captionOf(current().opened!.description) });
      }),
    save: (feedback) =>
      perform(async () => {
        const saved = await withOriginal((request) => callHost("hostInternal", "correct", { ...request, feedback }));
        edit(undefined);
        show(
          { saved: { ...saved, feedback }, notice: `${t("saved")} ${t(...promiseOf(saved.word))}` },
          feedback.caption,
        );
      }),
    deny: (word) =>
      perform(async () => {
        const saved = await withOriginal((request) => callHost("hostInternal", "deny", { ...request, word }));
        show({ saved, notice: t("deniedSaved", word) });
      }),
    decide: (word) =>
      perform(async () => {
        const saved = current().saved!;
        await callHost("hostInternal", "decide", { id: saved.id, word });
        update({ saved: { ...saved, word }, notice: t(...promiseOf(word)) });
      }),
    undo: () =>
      perform(async () => {
        const { feedback, ...saved } = current().saved!;
        await callHost("hostInternal", "undo", saved);
        // The user's text goes back into the editor, so that it is not lost.
        edit(feedback);
        show({ saved: undefined, notice: t("undone") }, saved.before?.caption);
      }),
  };
}
