/** Whether a picture is content that a sighted reader would be looking at. */
import { compact } from "es-toolkit";
import { follows, lineage, siblingOf } from "./dom.ts";
import { areaOf, sharedArea } from "./layout.ts";
import { addressOf, isPainted, isStandIn } from "./picture-element.ts";
import type { Site } from "./sites.ts";

/** In CSS pixels. Anything smaller is an icon, an emoji or a beacon. */
const MIN_LONG_SIDE = 65;
const MIN_SHORT_SIDE = 32;
const MAX_AVATAR_SIDE = 200;
const AVATAR = /avatar|emoji|emote|gravatar|profile[-_ ]?(pic|image|photo)|displayphoto/i;
const WARNING_BLUR = 4;
const MIN_OPACITY = 0.1;

export function isSmall(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return Math.max(width, height) < MIN_LONG_SIDE || Math.min(width, height) < MIN_SHORT_SIDE;
}

export function isShown(element: Element, site?: Site): boolean {
  if (isSmall(element)) return false;
  if (!element.checkVisibility({ visibilityProperty: true }) || isStandIn(element)) return false;
  // A background is a picture only where nothing is laid over it; otherwise it is wallpaper.
  const bare = (): boolean =>
    !element.querySelector("img, video") && (element.role === "img" || !element.textContent.trim());
  return (!isPainted(element) || (Boolean(addressOf(element)) && bare())) && !isConcealed(element, site);
}

const blurs = (filter: string): boolean => Number(/blur\(([\d.]+)px/.exec(filter)?.[1]) >= WARNING_BLUR;

/** Describing what is behind a content warning would go round it. */
function isConcealed(element: Element, site?: Site): boolean {
  const line = lineage(element);
  const styles = line.map((item) => getComputedStyle(item));
  // Some sites paint a photo as a background, and lay a clear copy over it for menus and screen readers.
  const opacity = styles
    .slice(hasPaintedTwin(element) ? 1 : 0)
    .reduce((product, style) => product * Number(style.opacity), 1);
  return (
    opacity < MIN_OPACITY ||
    line.some(
      (ancestor, depth) =>
        blurs(styles[depth].filter) ||
        (site?.warning && ancestor.matches(site.warning)) ||
        (ancestor.ariaExpanded === "false" &&
          /spoiler/i.test(`${ancestor.getAttribute("class")} ${ancestor.ariaLabel}`)) ||
        (depth < 3 && isCoveredBy(siblingOf(ancestor, "nextElementSibling"), element, styles[depth])),
    )
  );
}

const hasPaintedTwin = (element: Element): boolean =>
  siblingsOf(element).some(
    (other) => isPainted(other) && addressOf(other) !== "" && addressOf(other) === addressOf(element),
  );

const siblingsOf = (element: Element): Element[] =>
  compact([siblingOf(element, "previousElementSibling"), siblingOf(element, "nextElementSibling")]);

/** By frosted glass, a blurred stand-in or a plain colour. */
function isCoveredBy(cover: Element | null, picture: Element, below: CSSStyleDeclaration): boolean {
  if (!cover) return false;
  const { backdropFilter, backgroundColor, position, zIndex, opacity } = getComputedStyle(cover);
  const isOver = position === "absolute" && (parseInt(zIndex) || 0) >= (parseInt(below.zIndex) || 0);
  const isOpaque =
    opacity === "1" && (backgroundColor.startsWith("rgb(") || (cover.matches("canvas") && isStandIn(cover)));
  if (!blurs(backdropFilter) && !(isOver && isOpaque)) return false;
  const rect = picture.getBoundingClientRect();
  return (
    cover.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    sharedArea(cover.getBoundingClientRect(), rect) > 0.8 * areaOf(rect)
  );
}

export function isOrnament(element: Element, site?: Site): boolean {
  if (site?.ignored && element.closest(site.ignored)) return true;
  const { width, height } = element.getBoundingClientRect();
  if (Math.max(width, height) > MAX_AVATAR_SIDE || Math.abs(width - height) > 0.15 * width) return false;
  const near = lineage(element).slice(0, 4);
  const hints = near.flatMap((item) => [item.getAttribute("class"), item.getAttribute("data-testid")]);
  const round = (item: Element): boolean => {
    const radius = getComputedStyle(item).borderTopLeftRadius;
    return parseFloat(radius) >= (radius.endsWith("%") ? 45 : 0.45 * width);
  };
  return AVATAR.test([...hints, addressOf(element).slice(0, 300)].join(" ")) || near.slice(0, 3).some(round);
}

/** Sites stack a preview, a backdrop or a poster on a photo. Only the sharpest copy is described. */
export function hasBetterCopy(element: Element, site?: Site): boolean {
  const rect = element.getBoundingClientRect();
  const sharpness = (item: Element): number =>
    item instanceof HTMLImageElement ? item.naturalWidth : item instanceof HTMLVideoElement ? 1 : 0.5;
  const neighbours = lineage(element)
    .slice(0, 3)
    .flatMap(siblingsOf)
    .map((item) => (item.matches("img") ? item : item.getElementsByTagName("img")[0]));
  return neighbours.some((other) => {
    if (!other || other.matches('[role="presentation"], [aria-hidden="true"]')) return false;
    const own = other.getBoundingClientRect();
    const covers = sharedArea(own, rect) > 0.8 * Math.max(areaOf(rect), areaOf(own));
    if (!covers) return false;
    const better =
      sharpness(other) > sharpness(element) || (follows(other, element) && addressOf(other) === addressOf(element));
    return better && isShown(other, site);
  });
}
