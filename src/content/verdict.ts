/** Decides whether a picture needs a name from us, and which elements must carry it. */
import { compact, uniq } from "es-toolkit";
import { authoredAttribute, authoredLabel, withoutOurWords } from "./authored.ts";
import { CONTROL, isInEditor, isInLiveRegion, lineage } from "./dom.ts";
import { areaOf } from "./layout.ts";
import { classify, isCredit, type NameKind } from "./names.ts";
import { isOnRequest, isPainted } from "./picture-element.ts";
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
  posts: Element[];
  /** In a live region, all whose name we change. Each change would be spoken. */
  muted: Element[];
}

const POST = 'article, [role="article"], [role="row"], [role="listitem"]';
/** Where pictures are what people came for, so that alt="" means "nobody wrote any". */
const SHOWCASE = 'article, figure, dialog, [role="article"], [role="feed"], [role="dialog"]';
/** There, only something as thin as a rule or as small as a badge is still decoration. */
const MIN_SHOWCASED_SIDE = 100;
const FOCUSABLE =
  '[tabindex]:not(html, body, main, dialog, [role="main"], [role="feed"], [role="region"], [role="list"], [role="dialog"])';
/** A wrapper further up than this, or this much larger than the picture, is about more than the picture. */
const MAX_WRAPPER_DEPTH = 12;
const MAX_WRAPPER_AREA = 4.5;
const MAX_POST_HEIGHT = 2500;

export function authorText(picture: Element): string {
  const svgTitle = picture.closest("svg")?.querySelector("title")?.textContent;
  const names = [
    authoredLabel(picture),
    authoredAttribute(picture, "alt"),
    svgTitle,
    authoredAttribute(picture, "title"),
  ];
  // An author's title counts even under a placeholder alt.
  const texts = names.map((name) => name?.trim() ?? "");
  return texts.find((text) => classify(text) === "authored") ?? texts.find(Boolean) ?? "";
}

export function judge(picture: Element, site?: Site): Verdict | undefined {
  const line = lineage(picture);
  if (line.some((item) => item.ariaHidden === "true") || ["presentation", "none"].includes(picture.role!))
    return undefined;
  if (isOnRequest(picture) || isInEditor(picture)) return undefined;
  const own = authorText(picture);
  if (classify(own) === "authored" || hasBetterCopy(picture, site)) return undefined;

  const control = line.slice(0, MAX_WRAPPER_DEPTH).find((item) => item.matches(CONTROL));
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
  const targets = [
    { element: picture, kept: classify(own) === "weak" ? own : figureCaptionOf(picture) },
    ...masking.map(({ element, label, kind }) => ({ element, kept: kind === "placeholder" ? "" : label })),
  ];
  if (isInLiveRegion(picture))
    return { targets, posts: [], muted: uniq(compact([...targets.map(({ element }) => element), control])) };
  const inside = control ? line.slice(1, line.indexOf(control)) : [];
  const isItsOwn = wrappers.some(({ element }) => element === control) && !inside.some((item) => item.matches(POST));
  const post = postOf(line.slice(isItsOwn ? inside.length + 2 : 1));
  // A link takes no name from an article inside it.
  const outerLink =
    post &&
    lineage(post)
      .slice(1, 4)
      .find((item) => item.matches("a[href]"));
  return { targets, posts: compact([post, outerLink]), muted: [] };
}

/** The author's words go before our guess, also for someone who tabs to the picture. */
function figureCaptionOf(picture: Element): string {
  const figure = picture.closest("figure");
  const text = withoutOurWords(
    figure?.querySelector(":scope > figcaption")?.textContent.replace(/\s+/g, " ").trim() ?? "",
  );
  const isItsOwn = text && figure!.querySelectorAll("img, video").length <= 1;
  return isItsOwn && classify(text) === "authored" && !isCredit(text) ? text : "";
}

function wrappersOf(picture: Element, line: Element[], control?: Element): Element[] {
  const limit = MAX_WRAPPER_AREA * areaOf(picture.getBoundingClientRect());
  const above = line.slice(1, control ? line.indexOf(control) + 1 : 4);
  return above.filter(
    (item) =>
      !item.matches(POST) &&
      areaOf(item.getBoundingClientRect()) <= limit &&
      !(item.matches('[role="link"]') && hasOwnWords(item)),
  );
}

const hasOwnWords = (control: Element): boolean =>
  /\p{L}/u.test(control.textContent) && classify(control.textContent) === "authored";

/** For alt="" and bare backgrounds, which elsewhere mean decoration. */
function isContent(picture: Element, control?: Element, site?: Site): boolean {
  // A link card is named by its headline; a link with only a picture has no other name.
  if (control && !hasOwnWords(control) && !hasNamedImage(control, picture) && (!site || control.matches("a, button")))
    return true;
  if (control?.matches("a, button") || isPainted(picture) || picture.closest('header, nav, [role="banner"]'))
    return false;
  const { width, height } = picture.getBoundingClientRect();
  return (
    Boolean(site) ||
    (Math.min(width, height) >= MIN_SHOWCASED_SIDE && lineage(picture).some((item) => item.matches(SHOWCASE)))
  );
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
