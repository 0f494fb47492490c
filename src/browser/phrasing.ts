/** A description as the reader hears it. */
import type { Worded } from "../shared/protocol.ts";
import { shortened } from "../shared/shorten.ts";
import { t } from "./strings.ts";

export interface Phrasing {
  shortMarker?: boolean;
  /** Without it, the picture's text is whole. */
  detail?: number;
  videoStill?: boolean;
}

/** The marker comes first, so that nobody takes our words for the author's. */
export function phrase(
  { caption, translation, imageText }: Worded,
  { shortMarker, detail, videoStill }: Phrasing,
): string {
  const words = `${videoStill ? `${t("videoStill")} ` : ""}${translation?.text ?? caption}`;
  const shows = `${t(shortMarker ? "shortMarker" : "marker")} ${words}`;
  if (!imageText) return shows;
  const says = `${t(shortMarker ? "shortTextMarker" : "textMarker")} "${detail ? shortened(imageText, detail) : imageText}"`;
  return `${shows}${/[.!?。]$/.test(shows) ? "" : "."} ${says}`;
}
