import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../browser/strings.ts";
import { MAX_WORD_LENGTH } from "../../shared/limits.ts";
import { database } from "../../storage/database.ts";
import { forgetWord, renameWord, taughtWords, type WordWithExamples } from "../../storage/words.ts";
import { RequiredText } from "../components/fields.tsx";
import { useObjectUrl, useStored } from "../components/hooks.ts";
import type { Commit } from "./commit.ts";

const PAGE = 25;

function Example({ id, caption }: WordWithExamples["examples"][number]): JSX.Element | null {
  const url = useObjectUrl(async () => (await database.pictures.get(id))?.jpeg, [id]);
  return url ? <img src={url} alt={t("correctedPicture", caption)} /> : null;
}

function Word({ text, count, examples, commit }: WordWithExamples & { commit: Commit }): JSX.Element {
  const [draft, setDraft] = useState<string>();
  const rename = async (event: Event): Promise<void> => {
    event.preventDefault();
    const to = draft!.trim();
    if (await commit(() => renameWord(text, to).then(() => t("renamed", text, to)), true)) setDraft(undefined);
  };
  const forget = (): Promise<boolean> => commit(() => forgetWord(text).then(() => t("forgotten", text)), true);
  return (
    <li class="card stack word">
      <h4>{t(count === 1 ? "wordOnce" : "wordOften", text, count)}</h4>
      <div class="row">
        {examples.map(({ id, caption }) => (
          <Example key={id} id={id} caption={caption} />
        ))}
      </div>
      <div class="row">
        <button aria-expanded={draft !== undefined} onClick={() => setDraft(draft === undefined ? text : undefined)}>
          {t("rename", text)}
        </button>
        <button onClick={({ detail }) => detail < 2 && confirm(t("forgetConfirm", text)) && forget()}>
          {t("forget", text)}
        </button>
      </div>
      {draft !== undefined && (
        <form class="ask" onSubmit={rename}>
          <RequiredText focused label={t("wordField")} value={draft} maxLength={MAX_WORD_LENGTH} onChange={setDraft} />
          <button class="primary">{t("save")}</button>
        </form>
      )}
    </li>
  );
}

export function WordList({ commit }: { commit: Commit }): JSX.Element | null {
  const [shown, setShown] = useState(PAGE);
  const words = useStored(() => taughtWords(shown + 1), [shown]);
  if (!words?.length) return null;
  return (
    <>
      <h3>{t("taughtWords")}</h3>
      <ul class="stack plain">
        {words.slice(0, shown).map((word) => (
          <Word key={word.text} {...word} commit={commit} />
        ))}
      </ul>
      {words.length > shown && <button onClick={() => setShown(shown + PAGE)}>{t("showMoreWords")}</button>}
    </>
  );
}
