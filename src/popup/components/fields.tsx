import { range } from "es-toolkit";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../browser/strings.ts";
import { MAX_DETAIL } from "../../shared/limits.ts";
import { useFocus } from "./hooks.ts";

interface Field<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
}

export function Select<Value extends string | number>(
  props: Field<Value> & { options: [Value, string][]; focused?: boolean },
): JSX.Element {
  const focus = useFocus<HTMLSelectElement>();
  return (
    <label class="field">
      <span>{props.label}</span>
      <select
        ref={props.focused ? focus : undefined}
        value={props.value}
        onChange={({ currentTarget }) => props.onChange(props.options[currentTarget.selectedIndex][0])}
      >
        {props.options.map(([value, text]) => (
          <option value={value}>{text}</option>
        ))}
      </select>
    </label>
  );
}

/** The browser itself speaks the message if it is sent empty, or with only spaces. */
export function RequiredText(
  props: Field<string> & { maxLength: number; rows?: number; focused?: boolean },
): JSX.Element {
  const { label, value, maxLength, rows, focused, onChange } = props;
  const ref = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  useEffect(() => void (focused && ref.current!.focus()), []);
  useLayoutEffect(() => ref.current!.setCustomValidity(value.trim() ? "" : t("needsText")), [value]);
  const shared = { ref, value, maxLength, required: true, onInput: () => onChange(ref.current!.value) };
  return (
    <label class="field tall">
      <span>{label}</span>
      {rows ? <textarea rows={rows} {...shared} /> : <input {...shared} />}
    </label>
  );
}

export function Check({ label, value, onChange }: Field<boolean>): JSX.Element {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {label}
    </label>
  );
}

export const detailLevels = (): [number, string][] =>
  range(1, MAX_DETAIL + 1).map((level) => [level, level === 1 ? t("detailOne") : t("detailMany", level)]);
