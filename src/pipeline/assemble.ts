/** The last step of a description: what the reader must know about the picture, their style, and boxes as they see them. */
import { round } from "es-toolkit";
import { withoutGender } from "../english/gender.ts";
import { fixedPhrase, type PhraseKey } from "../english/phrases.ts";
import { fromView, viewOf } from "../image/framing.ts";
import { WHOLE, type Box } from "../image/geometry.ts";
import { passage, type Description, type Parts, type Passage, type Style } from "../shared/description.ts";
import type { Analysis } from "./analysis/analysis.ts";
import { blockText, type Reading } from "./text/reading.ts";

export function assemble(drafted: Parts, analysis: Analysis, style: Style): Description {
  const { kind, defects } = analysis.appearance;
  const styled = (text: string): string => (style.guessGender ? text : withoutGender(text));
  const ours = {
    passages: drafted.passages.map((item) => (isCaption(item) ? { ...item, text: styled(item.text) } : item)),
    regions: drafted.regions.map((region) => ({ ...region, words: styled(region.words) })),
  };
  // The user's words come last, so that no repair touches them.
  const { passages, regions } = analysis.inUsersWords?.(ours) ?? ours;
  return {
    kind,
    passages,
    regions: regions.map((region) => ({ ...region, box: inPicture(region.box, analysis) })),
    unsure: drafted.unsure,
    defects: defects.length ? defects : undefined,
  };
}

export const inPicture = (box: Box, { view }: Analysis): Box =>
  fromView(box, view).map((edge) => round(edge, 3)) as Box;

const isCaption = ({ source, topic }: Passage): boolean =>
  source === "model" && ["caption", "list", "detail"].includes(topic);

/** Says so where a caption is of one frame, or of one part. */
export function withNotes(parts: Parts, { picture, view }: Analysis): Parts {
  const notes: PhraseKey[] = picture.animated ? ["noteAnimation"] : [];
  if (view !== WHOLE && viewOf(picture) !== WHOLE && parts.regions.length)
    notes.push(view[0] > 0 ? "noteWide" : "noteTall");
  return { ...parts, passages: [...notes.map((key) => passage("model", "note", fixedPhrase(key))), ...parts.passages] };
}

/** A passage for each block of the picture's text. The caption admits to any that could not be read. */
export function withReading(description: Description, { blocks, unreadable }: Reading): Description {
  const admission = passage("model", "note", fixedPhrase(blocks.length ? "textPartlyUnreadable" : "textUnreadable"));
  const quoted = blocks.map((block) => ({ ...passage("picture", "text", blockText(block)), language: block.language }));
  return { ...description, passages: [...description.passages, ...(unreadable ? [admission] : []), ...quoted] };
}

/** Ends the caption with the picture's own title. */
export function withTitle(description: Description, title: string): Description {
  if (!title) return description;
  const passages = description.passages.flatMap((item) =>
    item.topic === "caption"
      ? [{ ...item, text: item.text.replace(/\.$/, "") }, passage("picture", "title", fixedPhrase("kindTitle", title))]
      : item,
  );
  return { ...description, passages };
}
