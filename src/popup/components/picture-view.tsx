import { difference, uniq } from "es-toolkit";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { call } from "../../browser/messages.ts";
import { defectsOf, phrase, quotedLines, spokenCaption } from "../../browser/phrasing.ts";
import { t, type StringKey } from "../../browser/strings.ts";
import { captionOf, quotationsOf } from "../../shared/description.ts";
import { MAX_QUESTION_LENGTH } from "../../shared/limits.ts";
import type { Opened, Worded } from "../../shared/protocol.ts";
import { AltText } from "./alt-text.tsx";
import { Editor } from "./editor.tsx";
import { Figure } from "./figure.tsx";
import { useObjectUrl } from "./hooks.ts";
import { inRuns, Lines, type Line } from "./lines.tsx";
import { SavedActions } from "./saved-actions.tsx";
import type { MoreRef } from "./use-more.ts";
import { usePicture, type PictureState } from "./use-picture.ts";

interface Props {
  load(): Promise<Opened>;
  /** Puts the text into the page's field. */
  onAltText?(text: string): void;
  /** For the user's own picture. One that they are about to post always has them. */
  showDefects?: boolean;
  /** Whether the reader may have meant another picture. */
  isGuess?: boolean;
  /** Given by the panel, which starts with more and lets its shortcut ask again. */
  moreRef?: MoreRef;
}

const REASONS = {
  notDetected: "unsure_notDetected",
  notPrinted: "unsure_notPrinted",
  identity: "unsure_identity",
} as const;

function declined(answer: Worded): string {
  const reason = REASONS[answer.unsure as keyof typeof REASONS];
  return reason ? `${spokenCaption(answer)} ${t(reason)}` : spokenCaption(answer);
}

/** One line, unless it quotes another language. */
function byLanguage({ passages, translation }: Worded, lead = ""): Line[] {
  const [first, ...rest] = translation
    ? [{ text: translation.text, lang: translation.language }]
    : inRuns(passages.map(({ text, language = "en" }) => ({ text, lang: language })));
  return first.lang === "en" || translation
    ? [{ ...first, text: lead + first.text }, ...rest]
    : [{ text: lead }, first, ...rest];
}

function linesOf({ opened, additions, answers }: PictureState, { isGuess, showDefects }: Props): Line[] {
  if (!opened) return [];
  const { authored, description, posting } = opened;
  const line = (text: string, { translation }: Worded): Line => ({ text, lang: translation?.language ?? "en" });
  const quoted = quotedLines(description).map((line) => ({ ...line, quoted: true }));
  return [
    { text: isGuess ? t("guessed") : "", quiet: true },
    { text: authored ? `${t("authorsText")} ${authored.text}` : "", quiet: true },
    line(
      phrase({ ...description, passages: difference(description.passages, quotationsOf(description)) }, {}),
      description,
    ),
    { text: quoted.length ? t("textMarker") : "" },
    ...quoted,
    { text: showDefects || posting ? defectsOf(description) : "" },
    ...additions.flatMap((addition) => byLanguage(addition)),
    ...answers.flatMap(({ question, answer }) =>
      answer.unsure
        ? line(`${question} ${declined(answer)}`, answer)
        : byLanguage(answer, `${question} ${t("marker")} `),
    ),
  ].filter(({ text }) => text);
}

function progressOf({ opened, busy, asking, telling }: PictureState): StringKey | undefined {
  if (!opened) return busy ? "describing" : undefined;
  if (asking) return "working";
  if (opened.stillReading) return "stillReading";
  return telling ? "workingOnMore" : undefined;
}

/** One picture in full. Give it a new key for another picture. */
export function PictureView(props: Props): JSX.Element {
  const { load, onAltText, moreRef } = props;
  const [state, actions] = usePicture(load, Boolean(moreRef));
  const { opened, additions, draft, saved, busy, notice, failure } = state;
  if (moreRef) moreRef.current = actions.more;
  const url = useObjectUrl(async () => opened && call("hostInternal", "preview", { key: opened.key }), [opened?.key]);
  const regions = [opened?.description, ...additions].flatMap((part) => part?.regions ?? []);

  const correctButton = useRef<HTMLButtonElement>(null);
  const editing = Boolean(draft);
  useEffect(() => () => void (editing && setTimeout(() => correctButton.current?.focus())), [editing]);

  /** For a button that goes when it is pressed. */
  const leaving = (action: () => void): void => {
    correctButton.current?.focus();
    action();
  };
  const taught = uniq(regions.flatMap(({ taught, label }) => (taught ? label : [])));

  const progress = progressOf(state);
  const status = failure ? `${opened ? "" : t("failed")} ${t(failure)}` : progress ? t(progress) : notice;

  const ask = (event: Event): void => {
    event.preventDefault();
    const input = (event.currentTarget as HTMLFormElement).querySelector("input")!;
    if (!input.value.trim()) return;
    actions.ask(input.value.trim());
    input.value = "";
  };

  return (
    <div class="stack">
      <Lines lines={linesOf(state, props)} />
      <p role="status" class={failure ? "problem" : "quiet"}>
        {/* A new node, since a text that only gets shorter is not announced. */}
        <span key={status}>{status}</span>
      </p>
      {opened && draft && (
        <Editor
          url={url}
          regions={regions}
          said={captionOf(opened.description)}
          draft={draft}
          onChange={actions.edit}
          onSave={actions.save}
          onCancel={() => actions.edit(undefined)}
        />
      )}
      {opened && !draft && (
        <>
          {opened.posting && !opened.stillReading && onAltText && (
            <AltText field={opened.posting.field} suggestion={actions.plainText} onInsert={onAltText} />
          )}
          <div class={busy ? "row busy" : "row"}>
            <button class="primary" onClick={actions.more}>
              {t("describeMore")}
            </button>
            <button onClick={actions.copy}>{t("copy")}</button>
            {!opened.isPrivate && (
              <button ref={correctButton} onClick={actions.correct}>
                {t("correct")}
              </button>
            )}
            {!opened.isPrivate &&
              taught.map((word) => (
                <button onClick={() => leaving(() => actions.deny(word))}>{t("thatIsNot", word)}</button>
              ))}
          </div>
          {saved && (
            <div class={busy ? "busy" : undefined}>
              <SavedActions
                word={saved.word}
                onDecide={saved.feedback && actions.decide}
                onUndo={() => leaving(actions.undo)}
                onClosed={() => correctButton.current?.focus()}
              />
            </div>
          )}
          {opened.isPrivate && <p class="quiet">{t("failPrivate")}</p>}
          <form class="ask" onSubmit={ask}>
            <label class="field tall">
              <span>{t("question")}</span>
              <input maxLength={MAX_QUESTION_LENGTH} autocomplete="off" />
            </label>
            <button>{t("ask")}</button>
          </form>
          <Figure url={url} boxes={regions.map(({ box }) => box)} />
          {regions.length > 0 && (
            <ol class="regions" aria-label={t("regions")}>
              {regions.map(({ words }) => (
                <li lang="en">{words}</li>
              ))}
            </ol>
          )}
        </>
      )}
    </div>
  );
}
