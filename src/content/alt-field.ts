/** A composer's own field for alt text. */
import type { AltField } from "../shared/protocol.ts";
import { authoredLabel } from "./authored.ts";
import { focusedElement, lineage } from "./dom.ts";
import { openModal } from "./layout.ts";
import { lastFocused } from "./place.ts";
import { ALT_FIELD_WORDS } from "./placeholder-words.ts";

export const TEXT_FIELD =
  'textarea, input:not([type]), input[type="text"], [contenteditable]:not([contenteditable="false"])';
/** How many levels above a preview its field may join it. */
const REACH = 8;

type Field = HTMLElement & Partial<Pick<HTMLTextAreaElement, "value" | "labels" | "maxLength" | "placeholder">>;

const labelOf = (field: Field): string =>
  (authoredLabel(field) || field.labels?.[0]?.textContent || field.placeholder || field.ariaPlaceholder || "").trim();

const textIn = (field: Field): string => (field.value ?? field.innerText).trim();

function isForAltText(field: Field): boolean {
  const hints = [
    labelOf(field),
    ...["placeholder", "name", "id", "data-testid"].map((name) => field.getAttribute(name)),
  ];
  return ALT_FIELD_WORDS.test(hints.join(" ").replace(/(?<=[a-z])(?=[A-Z])|_/g, " "));
}

/** `picture` is a preview in the composer, or stands for an attached file and is not in the page. */
function fieldFor(picture: Element): Field | undefined {
  const isUsable = (field: Element): boolean => field.matches(":read-write") && field.checkVisibility();
  const scopes = picture.isConnected
    ? lineage(picture)
        .slice(1, REACH)
        .filter((item) => !item.matches("html"))
    : [openModal() ?? document.body];
  const focus = lastFocused() as Field | undefined;
  const inReach =
    focus?.matches(TEXT_FIELD) &&
    isUsable(focus) &&
    lineage(focus).some((item) => scopes.includes(item) || !picture.isConnected);
  if (inReach && isForAltText(focus!)) return focus;
  // Among several, only the focus or nearness can say which is this picture's.
  const nearest = scopes
    .map((scope) =>
      [...scope.querySelectorAll<Field>(TEXT_FIELD)].filter((field) => isUsable(field) && isForAltText(field)),
    )
    .find(({ length }) => length);
  if (nearest) return nearest.length === 1 ? nearest[0] : undefined;
  // Some dialogs for alt text hold one field, and do not name it.
  return inReach && !textIn(focus!) && openModal()?.contains(focus!) ? focus : undefined;
}

export function altFieldFor(picture: Element): AltField | undefined {
  const field = fieldFor(picture);
  return (
    field && {
      label: labelOf(field),
      value: textIn(field),
      maxLength: field.maxLength! > 0 ? field.maxLength : undefined,
    }
  );
}

/** It goes in as typing would, so that the site's framework sees it and the user can undo it. */
export function insertAltText(picture: Element, text: string): boolean {
  const field = fieldFor(picture);
  field?.focus();
  if (!field || focusedElement() !== field) return false;
  document.execCommand("selectAll");
  return document.execCommand("insertText", false, text);
}
