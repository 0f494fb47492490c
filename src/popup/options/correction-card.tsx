import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "../../browser/strings.ts";
import type { Lesson, StoredCorrection } from "../../learning/store.ts";
import { promiseOf, type Feedback } from "../../shared/correction.ts";
import { changeCorrection } from "../../storage/corrections.ts";
import { database } from "../../storage/database.ts";
import { editFeedback } from "../../storage/feedback.ts";
import { Editor } from "../components/editor.tsx";
import { Check } from "../components/fields.tsx";
import { useObjectUrl } from "../components/hooks.ts";
import { WordChoice } from "../components/word-choice.tsx";
import type { Commit } from "./commit.ts";
import { Variants } from "./variants.tsx";

interface Props {
  correction: StoredCorrection;
  outcome?: Lesson["outcome"];
  commit: Commit;
  onDelete(): void;
  /** Present once it is deleted. The card keeps its place, so that a second click hits no other. */
  onRestore?(): void;
}

export function CorrectionCard({ correction, outcome = "pending", commit, onDelete, onRestore }: Props): JSX.Element {
  const { id, caption, box, label, word, denied = [], variants } = correction;
  const url = useObjectUrl(async () => (await database.pictures.get(id))?.jpeg, [id]);
  const [form, setForm] = useState<{ draft?: Feedback }>();
  const [expanded, setExpanded] = useState(false);
  const heading = useRef<HTMLHeadingElement>(null);
  const isDeleted = Boolean(onRestore);
  // Whichever button was pressed has gone. A key that repeats does nothing on the heading.
  useEffect(() => () => void setTimeout(() => heading.current?.focus()), [isDeleted]);
  useEffect(() => () => void (form && heading.current?.focus()), [Boolean(form)]);

  const denials = denied.map((text) => t("deniedWord", text)).join(" ");
  const change = (part: Partial<StoredCorrection>, notice: string): Promise<boolean> =>
    commit(() => changeCorrection(id, (stored) => ({ ...stored, ...part })).then(() => notice));
  const close = (worked = true): void => void (worked && setForm(undefined));
  const edit = async (feedback: Feedback): Promise<string> =>
    `${t("saved")} ${t(...promiseOf((await editFeedback(id, feedback)).word))}`;
  return (
    <li class="card correction">
      {url && <img src={url} alt={t("correctedPicture", caption || denials)} />}
      <div class="stack">
        <h3 id={id} tabIndex={-1} ref={heading}>
          {caption || denials}
        </h3>
        <p class="quiet">{t("wasSaid", correction.original)}</p>
        <p>
          {caption && word !== undefined && `${t(...promiseOf(word))} ${denials} `}
          {t(`outcome_${isDeleted ? "deleted" : outcome}`)}
        </p>
        <div class="row" role="group" aria-labelledby={id}>
          {onRestore ? (
            <button key="restore" onClick={({ detail }) => detail < 2 && onRestore()}>
              {t("restore")}
            </button>
          ) : (
            <>
              <button onClick={() => setForm({ draft: { caption: caption || correction.original, box, label } })}>
                {t("edit")}
              </button>
              {caption && <button onClick={() => setForm({})}>{t("changeLearning")}</button>}
              <button onClick={({ detail }) => detail < 2 && onDelete()}>{t("delete")}</button>
              <Check label={t("pin")} value={correction.pinned} onChange={(pinned) => change({ pinned }, t("saved"))} />
            </>
          )}
        </div>
        {!isDeleted && form?.draft && (
          <Editor
            url={url}
            regions={[]}
            said={caption}
            draft={form.draft}
            onChange={(draft) => setForm({ draft })}
            onSave={(feedback) => commit(() => edit(feedback)).then(close)}
            onCancel={() => close()}
          />
        )}
        {!isDeleted && form && !form.draft && (
          <WordChoice
            word={word}
            onSave={(word) => change({ word }, t(...promiseOf(word))).then(close)}
            onCancel={() => close()}
          />
        )}
        {!isDeleted && Boolean(variants?.length) && (
          <details onToggle={({ currentTarget }) => setExpanded(currentTarget.open)}>
            <summary>{t("variants", variants!.length)}</summary>
            <p class="quiet">{t("variantsHint")}</p>
            {expanded && (
              <Variants correction={correction} onChange={(variants, notice) => change({ variants }, notice)} />
            )}
          </details>
        )}
      </div>
    </li>
  );
}
