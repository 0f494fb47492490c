import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { joined } from "../../browser/phrasing.ts";
import { t } from "../../browser/strings.ts";
import type { AltField } from "../../shared/protocol.ts";
import { useFocus } from "./hooks.ts";

interface Props {
  field?: AltField;
  suggestion(): string;
  onInsert(text: string): void;
}

/** "Use as alt text": the user edits the description before it goes into the site's field. */
export function AltText({ field, suggestion, onInsert }: Props): JSX.Element {
  const [text, setText] = useState<string>();
  const editor = useFocus<HTMLTextAreaElement>([text === undefined]);
  if (!field) return <p class="quiet">{t("altFieldMissing")}</p>;
  if (text === undefined) {
    // What the field holds already is replaced, so it comes along.
    const start = (): void =>
      setText(field.value.includes(suggestion()) ? field.value : joined(field.value, suggestion()));
    return <button onClick={start}>{t("useAsAlt")}</button>;
  }
  const excess = text.length - (field.maxLength ?? Infinity);
  const insert = (event: Event): void => {
    event.preventDefault();
    if (excess <= 0) onInsert(text.trim());
  };
  return (
    <form class="stack" onSubmit={insert}>
      <label class="field tall">
        <span>{t("altField")}</span>
        <textarea
          ref={editor}
          required
          rows={4}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
      </label>
      <p role="status" class="problem">
        {excess > 0 && t("altTooLong", field.maxLength!)}
      </p>
      <button>{field.label ? t("insertInto", field.label) : t("insert")}</button>
    </form>
  );
}
