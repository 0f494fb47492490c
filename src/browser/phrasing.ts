/** A description as the reader hears it. */
import { captionOf, GAP, quotationsOf } from "../shared/description.ts";
import type { ListedPicture, Worded } from "../shared/protocol.ts";
import { shortened } from "../shared/shorten.ts";
import { t } from "./strings.ts";

export interface Phrasing {
  shortMarker?: boolean;
  /** Without it, the picture's text is whole. */
  detail?: number;
  videoStill?: boolean;
}

/** Screen readers pass over brackets and dots. */
const withSpokenGaps = (text: string): string => text.replaceAll(GAP, t("textGap"));

export const spokenCaption = (description: Worded): string =>
  withSpokenGaps(description.translation?.text ?? captionOf(description));

/** One after the other, with a pause between them. */
export const joined = (first: string, second: string): string =>
  first ? `${first}${/[.!?:;,…。！？：।؟]["'”’)]?$/.test(first) ? "" : "."} ${second}` : second;

/** The picture's text, line by line. */
export const quotedLines = (description: Worded): { text: string; lang?: string }[] =>
  quotationsOf(description).flatMap(({ text, language }) =>
    withSpokenGaps(text)
      .split("\n")
      .map((line) => ({ text: line, lang: language })),
  );

/** A name has no lines, so pauses stand for the ends of blocks, and of a table's rows and cells. */
export const spokenText = (description: Worded): string =>
  quotationsOf(description)
    .flatMap(({ text }) => (text.includes("\t") ? text.split("\n") : text))
    .map((text) => withSpokenGaps(text).replaceAll("\t", ", ").replaceAll("\n", " "))
    .reduce(joined, "");

/** For someone about to post the picture. */
export const defectsOf = ({ defects = [] }: Worded): string => defects.map((defect) => t(`defect_${defect}`)).join(" ");

/** The marker comes first, so that nobody takes our words for the author's. */
export function phrase(description: Worded, { shortMarker, detail, videoStill }: Phrasing): string {
  const imageText = spokenText(description);
  const words = `${videoStill ? `${t("videoStill")} ` : ""}${spokenCaption(description)}`;
  const isOwn = description.passages.some(({ source }) => source === "user");
  const shows = `${t(isOwn ? "ownMarker" : shortMarker ? "shortMarker" : "marker")} ${words}`;
  if (!imageText) return shows;
  const says = `${t(shortMarker ? "shortTextMarker" : "textMarker")} "${detail ? shortened(imageText, detail) : imageText}"`;
  return joined(shows, says);
}

export const listedText = ({ state, text }: ListedPicture): string =>
  state === "authored" ? `${t("authorsText")} ${text}` : text;

/** Screen readers announce only changes to a live region that they already know. */
export const REGION_SETTLES_MS = 300;
