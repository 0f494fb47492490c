import { range } from "es-toolkit";
import type { JSX } from "preact";
import { t } from "../../browser/strings.ts";
import { MAX_DETAIL } from "../../shared/limits.ts";

interface Field<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
}

export function Select<Value extends string | number>(
  props: Field<Value> & { options: [Value, string][] },
): JSX.Element {
  return (
    <label class="field">
      <span>{props.label}</span>
      <select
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
