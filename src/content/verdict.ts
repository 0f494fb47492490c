/** Decides whether a picture needs a name from us, and which elements must carry it. */
import { authoredAttribute, authoredLabel } from "./authored.ts";
import { lineage } from "./dom.ts";
import { classify, type NameKind } from "./names.ts";
import { isPainted } from "./picture-element.ts";
import type { Site } from "./sites.ts";
import { hasBetterCopy } from "./visibility.ts";

export interface Target {
  element: Element;
  /** The page's text, which stays in front of ours. */
  kept: string;
}

export interface Verdict {
  /** The picture first, then each wrapper whose own label would hide the picture's name. */
  targets: Target[];
  /** What a reader who moves post by post lands on. */
  post?: Element;
}

const CONTROL = 'a[href], button, summary, [role="button"], [role="link"]';
const POST = 'article, [role="article"], [role="row"], [role="listitem"]';
const FOCUSABLE =
  '[tabindex]:not(html, body, main, dialog, [role="main"], [role="feed"], [role="region"], [role="list"], [role="dialog"])';
/** A wrapper further up than this, or this much larger than the picture, is about more than the picture. */
const MAX_WRAPPER_DEPTH = 12;
const MAX_WRAPPER_AREA = 4.5;
const MAX_POST_HEIGHT = 2500;

export function authorText(picture: Element): string {
  const svgTitle = picture.closest("svg")?.querySelector("title")?.textContent;
  const names = [authoredLabel(picture), authoredAttribute(picture, "alt"), svgTitle, picture.getAttribute("title")];
  // An author's title counts even under a placeholder alt.
  const texts = names.map((name) => name?.trim() ?? "");
  return texts.find((text) => classify(text) === "authored") ?? texts.find(Boolean) ?? "";
}

export function judge(picture: Element, site?: Site): Verdict | undefined {
  const line = lineage(picture);
  if (line.some((item) => item.ariaHidden === "true") || ["presentation", "none"].includes(picture.role!))
    return undefined;
  const own = authorText(picture);
  if (classify(own) === "authored" || hasBetterCopy(picture, site)) return undefined;

  const control = line.slice(1, MAX_WRAPPER_DEPTH).find((item) => item.matches(CONTROL));
  const wrappers = wrappersOf(picture, line, control).map((element) => {
    const label = authoredLabel(element);
    const kind: NameKind = label && site?.action && element.matches(site.action) ? "action" : classify(label);
    return { element, label, kind };
  });
  const named = wrappers.filter(({ kind }) => kind === "authored");
  if (named.some(({ element }) => element.matches('[role="img"], svg'))) return undefined;
  const unmarked = isPainted(picture)
    ? authoredAttribute(picture, "role") !== "img"
    : !own && authoredAttribute(picture, "alt") !== null;
  if (unmarked && (named.length || !isContent(picture, control, site))) return undefined;

  const masking = wrappers.filter(
    ({ kind, element }) => kind !== "authored" && (kind !== "empty" || element.matches('[role="img"]')),
  );
  return {
    targets: [
      { element: picture, kept: classify(own) === "weak" ? own : "" },
      ...masking.map(({ element, label, kind }) => ({ element, kept: kind === "placeholder" ? "" : label })),
    ],
    post: postOf(
      line.slice(control && wrappers.some(({ element }) => element === control) ? line.indexOf(control) + 1 : 1),
    ),
  };
}

function wrappersOf(picture: Element, line: Element[], control?: Element): Element[] {
  const areaOf = (element: Element): number =>
    element.getBoundingClientRect().width * element.getBoundingClientRect().height;
  const limit = MAX_WRAPPER_AREA * areaOf(picture);
  const above = line.slice(1, control ? line.indexOf(control) + 1 : 4);
  return above.filter(
    (item) => !item.matches(POST) && areaOf(item) <= limit && !(item.matches('[role="link"]') && hasOwnWords(item)),
  );
}

const hasOwnWords = (control: Element): boolean =>
  /\p{L}/u.test(control.textContent) && classify(control.textContent) === "authored";

/** For alt="" and bare backgrounds, which elsewhere mean decoration. */
function isContent(picture: Element, control?: Element, site?: Site): boolean {
  // A link card is named by its headline; a link with only a picture has no other name.
  if (control?.matches("a, button") || (control && !site))
    return !hasOwnWords(control) && !hasNamedImage(control, picture);
  return Boolean(site) && !isPainted(picture) && !picture.closest('header, nav, [role="banner"]');
}

function hasNamedImage(control: Element, picture: Element): boolean {
  return [...control.querySelectorAll("img")].some(
    (other) => other !== picture && classify(authorText(other)) === "authored",
  );
}

export function postOf(ancestors: Element[]): Element | undefined {
  const fitting = ancestors.filter(
    (item) => item.matches(`${FOCUSABLE}, ${POST}`) && item.clientHeight <= MAX_POST_HEIGHT,
  );
  return fitting.slice(0, 2).find((item) => item.matches(FOCUSABLE)) ?? fitting[0];
}
