import { render, type ComponentChild } from "preact";
import { t, type StringKey } from "../../browser/strings.ts";
import "./style.css";

export function mount(title: StringKey, page: ComponentChild): void {
  document.title = t(title);
  document.documentElement.lang = t("language");
  render(page, document.body);
}
