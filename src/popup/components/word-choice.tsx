import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../browser/strings.ts";
import type { TaughtWord } from "../../shared/correction.ts";
import { MAX_WORD_LENGTH } from "../../shared/limits.ts";
import { RequiredText, Select } from "./fields.tsx";

interface Props {
  word?: TaughtWord | null;
  onSave(word: TaughtWord | null): void;
  onCancel(): void;
}

const SCOPES = ["scopeNone", "scopeName", "scopeKind"] as const;

/** Lets the user decide what a correction teaches. */
export function WordChoice({ word, onSave, onCancel }: Props): JSX.Element {
  const [scope, setScope] = useState<(typeof SCOPES)[number]>(
    word ? (word.isName ? "scopeName" : "scopeKind") : "scopeNone",
  );
  const [text, setText] = useState(word?.text ?? "");
  const save = (event: Event): void => {
    event.preventDefault();
    onSave(scope === "scopeNone" ? null : { text: text.trim(), isName: scope === "scopeName" });
  };
  return (
    <form class="stack" onSubmit={save}>
      <Select
        focused
        label={t("scope")}
        value={scope}
        options={SCOPES.map((own) => [own, t(own)])}
        onChange={(own) => setScope(own)}
      />
      {scope !== "scopeNone" && (
        <RequiredText label={t("wordField")} value={text} maxLength={MAX_WORD_LENGTH} onChange={setText} />
      )}
      <div class="row">
        <button class="primary">{t("save")}</button>
        <button type="button" onClick={onCancel}>
          {t("keepAsIs")}
        </button>
      </div>
    </form>
  );
}
