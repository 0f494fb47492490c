import browser from "webextension-polyfill";
import type messages from "../../_locales/en/messages.json";

export type StringKey = keyof typeof messages;

export const t = (key: StringKey, ...values: (string | number)[]): string =>
  browser.i18n.getMessage(key, values.map(String));
