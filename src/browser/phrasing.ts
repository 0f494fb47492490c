/** A description as the reader hears it. */
import { captionOf, imageTextOf } from "../shared/description.ts";
import type { Worded } from "../shared/protocol.ts";
import { shortened } from "../shared/shorten.ts";
import { t } from "./strings.ts";

export interface Phrasing {
  shortMarker?: boolean;
  /** Without it, the picture's text is whole. */
  detail?: number;
  videoStill?: boolean;
}

export const spokenCaption = (description: Worded): string => description.translation?.text ?? captionOf(description);

/** The marker comes first, so that nobody takes our words for the author's. */
export function phrase(description: Worded, { shortMarker, detail, videoStill }: Phrasing): string {
  const imageText = imageTextOf(description);
  const words = `${videoStill ? `${t("videoStill")} ` : ""}${spokenCaption(description)}`;
  const shows = `${t(shortMarker ? "shortMarker" : "marker")} ${words}`;
  if (!imageText) return shows;
  const says = `${t(shortMarker ? "shortTextMarker" : "textMarker")} "${detail ? shortened(imageText, detail) : imageText}"`;
  return `${shows}${/[.!?。]$/.test(shows) ? "" : "."} ${says}`;
}
