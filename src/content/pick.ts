/** Finds the picture that the reader means. A screen reader's cursor often moves neither the mouse nor the focus. */
import { maxBy, memoize, round, sortBy, without } from "es-toolkit";
import type { Choice } from "../shared/protocol.ts";
import { CONTROL, lineage } from "./dom.ts";
import { openModal, screenShare, sharedArea, visibleRect } from "./layout.ts";
import { latestPlaces, placeOnScreen, type Place } from "./place.ts";
import type { Tracked } from "./tracked.ts";
import { postOf } from "./verdict.ts";
import { hasBetterCopy } from "./visibility.ts";

/** How far above the element in hand to look for a picture, where it is in no post. */
const REACH = 3;
/** After this long, a reading cursor may well have moved on unseen. */
const FRESH_MS = 30_000;
/** What stands for the picture inside it, where there is just one. */
const HOLDER = `${CONTROL}, [tabindex]:not(body, main)`;
const MAX_ALTERNATIVES = 12;

const rectOf = ({ element }: Tracked): DOMRect => element.getBoundingClientRect();

/** As a browser leaves what a screen reader has asked it to bring into view. */
export function isCentred(picture: Tracked): boolean {
  const { top, bottom } = rectOf(picture);
  return scrollY > 0 && Math.abs(top + bottom - innerHeight) < 6;
}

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

export class Picker {
  private readonly lines: Map<Tracked, Element[]>;
  private readonly pictures: Tracked[];
  private readonly shareOf = memoize(({ element }: Tracked) => round(screenShare(element), 4));

  constructor(
    private readonly all: Tracked[],
    private readonly attachments: Tracked[],
  ) {
    this.lines = new Map(all.map((picture) => [picture, lineage(picture.element)]));
    // What lies under a lightbox is out of the reader's reach.
    const modal = this.within(openModal());
    this.pictures = modal.length ? modal : all;
  }

  /** By the latest sign of the reader's place that leads to a picture, or else the largest in view. */
  choose(): Choice | undefined {
    const inView = this.pictures.filter(this.shareOf);
    // An attached file stays what the reader means while they go on through its composer.
    const latest = placeOnScreen();
    const places = latestPlaces().filter((other) => other.kind === "attachment" || other.kind === latest?.kind);
    const place = places.find((candidate) => this.pointedAt(candidate) ?? this.near(candidate));
    const chosen = place
      ? (this.pointedAt(place) ?? this.near(place)!)
      : (inView.find(isCentred) ?? maxBy(inView, this.shareOf));
    if (!chosen) return undefined;
    const isAttachment = this.attachments.includes(chosen);
    const exact = Boolean(place && place === places[0] && Date.now() - place.at < FRESH_MS && this.pointedAt(place));
    const post = exact && !isAttachment ? this.within(this.postOf(chosen)) : [];
    const group = isAttachment ? this.attachments : post.length > 1 ? post : this.pictures;
    return {
      ids: group.map(({ id }) => id),
      index: group.indexOf(chosen),
      alternatives: without(isAttachment ? group : inView, chosen)
        .slice(0, MAX_ALTERNATIVES)
        .map(({ id }) => id),
      at: place?.at ?? 0,
      size: this.shareOf(chosen) * innerWidth * innerHeight,
      exact,
    };
  }

  /** The picture after or before the reader's place. Without one, the first or last on screen. */
  neighbour(by: 1 | -1, fromEdge: boolean): Tracked | undefined {
    const ordered = by > 0 ? this.pictures : this.pictures.toReversed();
    if (fromEdge) return ordered[0];
    const place = placeOnScreen();
    const current = place && this.pointedAt(place);
    if (current) return ordered[ordered.indexOf(current) + 1];
    const from = place ? visibleRect(place.element).top : by > 0 ? 0 : innerHeight;
    return ordered.find((picture) => (by > 0 ? rectOf(picture).bottom > from : rectOf(picture).top < from));
  }

  isOnlyOneIn(container: Element | null, picture: Element): boolean {
    const inside = container?.matches(HOLDER) ? this.within(container) : [];
    return inside.length === 1 && inside[0].element === picture;
  }

  private within(container?: Element): Tracked[] {
    return this.all.filter((picture) => this.lines.get(picture)!.includes(container!));
  }

  private postOf(picture: Tracked): Element | undefined {
    return postOf(
      this.lines
        .get(picture)!
        .slice(1)
        .filter((item) => !item.matches('a, button, [role="button"]')),
    );
  }

  /** The picture that was clicked, or the only one in what was clicked or focused. */
  private pointedAt({ kind, element, offset }: Place): Tracked | undefined {
    if (kind === "attachment") return this.attachments.find((picture) => picture.element === element);
    if (kind === "selection" || !screenShare(element)) return undefined;
    const { x, y } = element.getBoundingClientRect();
    const point = offset && new DOMRect(x + offset.x, y + offset.y, 1, 1);
    const inside = element.matches(HOLDER) ? this.within(element) : [];
    return (
      this.pictures.find((picture) => picture.element === element) ??
      (point &&
        this.pictures.findLast(
          (picture) => this.shareOf(picture) && sharedArea(visibleRect(picture.element), point),
        )) ??
      (inside.length === 1 && this.pictures.includes(inside[0]) ? inside[0] : undefined)
    );
  }

  private near({ element }: Place): Tracked | undefined {
    if (!element.isConnected || !screenShare(element)) return undefined;
    const line = lineage(element).filter((item) => !item.matches("body, html"));
    const around =
      [...line.slice(0, REACH), postOf(line)].map((item) => this.within(item)).find(({ length }) => length) ?? [];
    const reachable = around.filter((picture) => this.pictures.includes(picture));
    const inView = reachable.filter(this.shareOf);
    const { top } = element.getBoundingClientRect();
    // Of a carousel's slides, the one that shows.
    const order = [
      (picture: Tracked) => Math.round(Math.abs(rectOf(picture).top - top)),
      (picture: Tracked) => -this.shareOf(picture),
    ];
    return sortBy(inView.length || reachable.length >= 10 ? inView : reachable, order)[0];
  }
}
