/** Finds the picture that the reader means. A screen reader's cursor often moves neither the mouse nor the focus. */
import { maxBy, minBy } from "es-toolkit";
import type { Protocol } from "../shared/protocol.ts";
import { focusedElement, lineage, sharedArea, viewport } from "./dom.ts";
import type { Tracked } from "./tracked.ts";
import { postOf } from "./verdict.ts";
import { hasBetterCopy } from "./visibility.ts";

export interface Click {
  target: Element;
  x: number;
  y: number;
}

const STRENGTH = { click: 4, selection: 3, focus: 2 };
/** How far above the element in hand to look for a picture, where it is in no post. */
const REACH = 3;

const rectOf = ({ element }: Tracked): DOMRect => element.getBoundingClientRect();

/** The pictures that can be asked about, in reading order. */
export function askable(all: Iterable<Tracked>): Tracked[] {
  const shown = [...all].filter(({ shown, verdict, element }) => verdict || (shown && !hasBetterCopy(element)));
  const rects = new Map(shown.map((picture) => [picture, rectOf(picture)]));
  return shown.sort((first, second) => {
    const [a, b] = [rects.get(first)!, rects.get(second)!];
    const sameRow = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 2;
    return sameRow ? a.left - b.left : a.top - b.top;
  });
}

export function pick(all: Tracked[], click?: Click): ReturnType<Protocol["page"]["pick"]> {
  const lines = new Map(all.map((picture) => [picture, lineage(picture.element)]));
  const within = (container?: Element | null): Tracked[] =>
    all.filter((picture) => lines.get(picture)!.includes(container!));
  // What lies under a lightbox is out of the reader's reach.
  const modal = within([...document.querySelectorAll('dialog:modal, [aria-modal="true"], [role="dialog"]')].at(-1));
  const pictures = modal.length ? modal : all;
  const onScreen = (element: Element): boolean => sharedArea(element.getBoundingClientRect(), viewport()) > 0;

  const near = (element?: Element | null): Tracked | undefined => {
    if (!element || !onScreen(element)) return undefined;
    const line = lineage(element).filter((item) => item !== document.body && item !== document.documentElement);
    const inside = [...line.slice(0, REACH), postOf(line)].map(within).find((found) => found.length) ?? [];
    const { top } = element.getBoundingClientRect();
    const reachable = inside.filter(
      (picture) => pictures.includes(picture) && (inside.length < 10 || onScreen(picture.element)),
    );
    return minBy(reachable, (picture) => Math.abs(rectOf(picture).top - top));
  };
  const under =
    click && pictures.findLast((picture) => sharedArea(rectOf(picture), new DOMRect(click.x, click.y, 1, 1)));
  const selection = getSelection();
  const anchor = selection?.anchorNode?.childNodes[selection.anchorOffset] ?? selection?.anchorNode;
  const focus = focusedElement();
  const showing = (picture: Tracked): number => sharedArea(rectOf(picture), viewport()) / (innerWidth * innerHeight);
  const largest = maxBy(pictures.filter(showing), showing);

  const evidence: [Tracked | undefined, number][] = [
    [pictures.find(({ element }) => element === click?.target) ?? under ?? near(click?.target), STRENGTH.click],
    [near(anchor instanceof Element ? anchor : anchor?.parentElement), STRENGTH.selection],
    [focus?.matches("iframe") ? undefined : near(focus), STRENGTH.focus],
    [largest, largest ? showing(largest) * (window === top ? 1 : 0.5) : 0],
  ];
  const [chosen, strength] = evidence.find(([picture]) => picture) ?? [];
  if (!chosen) return undefined;
  const siblings = within(
    postOf(
      lines
        .get(chosen)!
        .slice(1)
        .filter((item) => !item.matches('a, button, [role="button"]')),
    ),
  );
  const group = siblings.length > 1 ? siblings : pictures;
  return { ids: group.map(({ id }) => id), index: group.indexOf(chosen), strength: strength! };
}
