/** Whether a picture is content that a sighted reader would be looking at. */
import { lineage, sharedArea } from "./dom.ts";
import { addressOf, isPainted, isStandIn } from "./picture-element.ts";
import type { Site } from "./sites.ts";

/** In CSS pixels. Anything smaller is an icon, an emoji or a beacon. */
const MIN_LONG_SIDE = 65;
const MIN_SHORT_SIDE = 32;
const MAX_AVATAR_SIDE = 200;
const AVATAR = /avatar|emoji|emote|gravatar|profile[-_ ]?(pic|image|photo)|displayphoto/i;
const WARNING_BLUR = 4;

export function isShown(element: Element, site?: Site): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (Math.max(width, height) < MIN_LONG_SIDE || Math.min(width, height) < MIN_SHORT_SIDE) return false;
  if (!element.checkVisibility({ visibilityProperty: true }) || isStandIn(element)) return false;
  // A background is a picture only where nothing is laid over it; otherwise it is wallpaper.
  const bare = (): boolean =>
    !element.querySelector("img, video") && (element.role === "img" || !element.textContent.trim());
  return (!isPainted(element) || (Boolean(addressOf(element)) && bare())) && !isConcealed(element, site);
}

const blurs = (filter: string): boolean => Number(/blur\(([\d.]+)px/.exec(filter)?.[1]) >= WARNING_BLUR;

/** Describing what is behind a content warning would go round it. */
function isConcealed(element: Element, site?: Site): boolean {
  const rect = element.getBoundingClientRect();
  const frosts = (cover: Element | null): boolean =>
    cover !== null &&
    blurs(getComputedStyle(cover).backdropFilter) &&
    cover.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    sharedArea(cover.getBoundingClientRect(), rect) > 0.8 * rect.width * rect.height;
  return lineage(element).some(
    (ancestor, depth) =>
      blurs(getComputedStyle(ancestor).filter) ||
      (site?.warning && ancestor.matches(site.warning)) ||
      (ancestor.ariaExpanded === "false" &&
        /spoiler/i.test(`${ancestor.getAttribute("class")} ${ancestor.ariaLabel}`)) ||
      (depth < 3 && frosts(ancestor.nextElementSibling)),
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
    .flatMap((item) => [item.previousElementSibling, item.nextElementSibling])
    .map((item) => (item?.matches("img") ? item : item?.getElementsByTagName("img")[0]));
  return neighbours.some((other) => {
    if (!other || other.matches('[role="presentation"], [aria-hidden="true"]')) return false;
    const own = other.getBoundingClientRect();
    const covers = sharedArea(own, rect) > 0.8 * Math.max(rect.width * rect.height, own.width * own.height);
    const later = Boolean(element.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
    const better = sharpness(other) > sharpness(element) || (later && addressOf(other) === addressOf(element));
    return covers && better && isShown(other, site);
  });
}
