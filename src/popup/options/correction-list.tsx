import { compact, uniq } from "es-toolkit";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { callHost } from "../../browser/messages.ts";
import { t } from "../../browser/strings.ts";
import type { StoredCorrection, StoredExemplar } from "../../learning/store.ts";
import type { Feedback } from "../../shared/correction.ts";
import * as store from "../../storage/corrections.ts";
import { database } from "../../storage/database.ts";
import { exportCorrections, importCorrections } from "../../storage/transfer.ts";
import { Editor } from "../components/editor.tsx";
import { Check } from "../components/fields.tsx";
import { explain, useObjectUrl, useStored } from "../components/hooks.ts";
import { Variants } from "./variants.tsx";

/** Makes a change, says how it went, and has the model catch up. Resolves to whether it worked. */
type Commit = (change: () => Promise<string | void>, removesFocus?: boolean) => Promise<boolean>;

const PAGE = 25;

function outcomeOf(lesson?: StoredExemplar): string {
  if (!lesson || lesson.outcome === "pending") return t("outcomePending");
  if (lesson.outcome === "rolledBack") return t("outcomeRolledBack");
  return lesson.term ? t("outcomeTerm", lesson.term) : t("outcomeLearned");
}

function Item({
  correction,
  lesson,
  commit,
}: {
  correction: StoredCorrection;
  lesson?: StoredExemplar;
  commit: Commit;
}): JSX.Element {
  const { id, caption, box, label, variants } = correction;
  const url = useObjectUrl(async () => (await database.pictures.get(id))?.jpeg, [id]);
  const [draft, setDraft] = useState<Feedback>();
  const [expanded, setExpanded] = useState(false);
  const editButton = useRef<HTMLButtonElement>(null);
  const stopEditing = (): void => {
    setDraft(undefined);
    editButton.current?.focus();
  };
  return (
    <li class="card correction">
      {url && <img src={url} alt={t("correctedPicture", caption)} />}
      <div class="stack">
        <h3 id={id}>{caption}</h3>
        <p class="quiet">{t("wasSaid", correction.original)}</p>
        <p>{outcomeOf(lesson)}</p>
        <div class="row" role="group" aria-labelledby={id}>
          <button ref={editButton} onClick={() => setDraft({ caption, box, label })}>
            {t("edit")}
          </button>
          <button onClick={() => commit(() => store.deleteCorrection(id).then(() => t("deleted")), true)}>
            {t("delete")}
          </button>
          <Check
            label={t("pin")}
            value={correction.pinned}
            onChange={(pinned) => commit(() => store.pinCorrection(id, pinned))}
          />
        </div>
        {draft && (
          <Editor
            url={url}
            regions={[]}
            said={caption}
            draft={draft}
            onChange={setDraft}
            onSave={async (feedback) =>
              (await commit(() => store.editCorrection(id, feedback).then(() => t("saved")))) && stopEditing()
            }
            onCancel={stopEditing}
          />
        )}
        {Boolean(variants?.length) && (
          <details onToggle={({ currentTarget }) => setExpanded(currentTarget.open)}>
            <summary>{t("variants", variants!.length)}</summary>
            <p class="quiet">{t("variantsHint")}</p>
            {expanded && (
              <Variants correction={correction} onChange={(rated) => commit(() => store.rateVariants(id, rated))} />
            )}
          </details>
        )}
      </div>
    </li>
  );
}

async function download(): Promise<void> {
  const href = URL.createObjectURL(await exportCorrections());
  Object.assign(document.createElement("a"), { href, download: "altogether-corrections.json" }).click();
}

export function CorrectionList(): JSX.Element {
  const corrections = useStored(() => database.corrections.orderBy("createdAt").reverse().toArray());
  const lessons = useStored(() => database.lessons.toArray()) ?? [];
  const [[notice, failed], setNotice] = useState(["", false] as [string, boolean]);
  const [shown, setShown] = useState(PAGE);
  const heading = useRef<HTMLHeadingElement>(null);
  const terms = uniq(compact(lessons.map(({ term }) => term)));

  const commit: Commit = async (change, removesFocus) => {
    try {
      setNotice([(await change()) ?? "", false]);
      if (removesFocus) heading.current!.focus();
      void callHost("hostInternal", "correctionsChanged");
      return true;
    } catch (error) {
      setNotice([explain(error), true]);
      return false;
    }
  };
  const importFile = (input: HTMLInputElement): void => {
    const [file] = input.files!;
    if (file) void commit(() => importCorrections(file).then(({ added, skipped }) => t("imported", added, skipped)));
    input.value = "";
  };

  return (
    <section class="stack" aria-labelledby="corrections">
      <h2 id="corrections" tabIndex={-1} ref={heading}>
        {t("corrections")}
      </h2>
      <div class="row">
        <button onClick={() => download().catch((error: unknown) => setNotice([explain(error), true]))}>
          {t("export")}
        </button>
        <label class="button">
          {t("import")}
          <input
            type="file"
            accept=".json,application/json"
            onChange={({ currentTarget }) => importFile(currentTarget)}
          />
        </label>
        <button
          onClick={() =>
            confirm(t("resetConfirm")) && commit(() => store.deleteAllCorrections().then(() => t("deleted")))
          }
        >
          {t("reset")}
        </button>
      </div>
      <p role="status" class={failed ? "problem" : "quiet"}>
        {notice}
      </p>
      {corrections?.length === 0 && <p class="quiet">{t("noCorrections")}</p>}
      {terms.length > 0 && <p>{t("learnedWords", terms.join(", "))}</p>}
      <ul class="stack plain">
        {corrections?.slice(0, shown).map((correction) => (
          <Item
            key={correction.id}
            correction={correction}
            lesson={lessons.find(({ id }) => id === correction.id)}
            commit={commit}
          />
        ))}
      </ul>
      {corrections && corrections.length > shown && (
        <button onClick={() => setShown(shown + PAGE)}>{t("showMore")}</button>
      )}
    </section>
  );
}
