import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { call } from "../../browser/messages.ts";
import { phrase, spokenCaption } from "../../browser/phrasing.ts";
import { t } from "../../browser/strings.ts";
import { captionOf } from "../../shared/description.ts";
import { MAX_QUESTION_LENGTH } from "../../shared/limits.ts";
import type { PageAddress, Worded } from "../../shared/protocol.ts";
import { Editor } from "./editor.tsx";
import { Figure } from "./figure.tsx";
import { useObjectUrl } from "./hooks.ts";
import { usePicture } from "./use-picture.ts";

interface Props {
  address: PageAddress;
  id: number;
  /** Given by the panel, which starts with more and lets its shortcut ask again. */
  moreRef?: { current?: () => void };
}

const languageOf = ({ translation }: Worded): string => translation?.language ?? "en";

/** One picture in full. Give it a new key for another picture. */
export function PictureView({ address, id, moreRef }: Props): JSX.Element {
  const [{ opened, additions, answers, draft, busy, notice, failure }, actions] = usePicture(
    address,
    id,
    Boolean(moreRef),
  );
  if (moreRef) moreRef.current = actions.more;
  const url = useObjectUrl(async () => opened && call("hostInternal", "preview", { key: opened.key }), [opened?.key]);
  const regions = [opened?.description, ...additions].flatMap((part) => part?.regions ?? []);

  const correctButton = useRef<HTMLButtonElement>(null);
  const editing = Boolean(draft);
  useEffect(() => () => void (editing && setTimeout(() => correctButton.current?.focus())), [editing]);

  const ask = (event: Event): void => {
    event.preventDefault();
    const input = (event.currentTarget as HTMLFormElement).querySelector("input")!;
    if (busy || !input.value.trim()) return;
    actions.ask(input.value.trim());
    input.value = "";
  };

  return (
    <div class="stack">
      <div class="description" aria-live="polite">
        {opened?.authored && <p class="quiet">{`${t("authorsText")} ${opened.authored.text}`}</p>}
        {opened && <p lang={languageOf(opened.description)}>{phrase(opened.description, {})}</p>}
        {additions.map((addition) => (
          <p lang={languageOf(addition)}>{spokenCaption(addition)}</p>
        ))}
        {answers.map((answer) => (
          <p lang="en">{answer}</p>
        ))}
      </div>
      <p role="status" class={failure ? "problem" : "quiet"}>
        {failure ? `${opened ? "" : t("failed")} ${t(failure)}` : busy && !opened ? t("working") : notice}
      </p>
      {!opened && failure === "failUnreachable" && !address.frameId && (
        <button onClick={() => actions.open(true)}>{t("useScreenshot")}</button>
      )}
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
          <div class={busy ? "row busy" : "row"}>
            <button class="primary" onClick={actions.more}>
              {t("describeMore")}
            </button>
            <button onClick={actions.copy}>{t("copy")}</button>
            {!opened.isPrivate && (
              <button ref={correctButton} onClick={() => actions.edit({ caption: captionOf(opened.description) })}>
                {t("correct")}
              </button>
            )}
          </div>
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
