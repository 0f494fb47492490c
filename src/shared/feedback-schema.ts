import { z } from "zod";
import { MAX_CAPTION_LENGTH, MAX_WORD_LENGTH } from "./limits.ts";

const fraction = z.number().min(0).max(1, "A box is given as fractions of the picture, from 0 to 1");
const words = z.string().trim().min(1).max(MAX_CAPTION_LENGTH);

export const wordSchema = z.object({ text: z.string().trim().min(1).max(MAX_WORD_LENGTH), isName: z.boolean() });

export const feedbackSchema = z.object({
  caption: words,
  box: z
    .tuple([fraction, fraction, fraction, fraction])
    .refine(([x1, y1, x2, y2]) => x1 < x2 && y1 < y2, "A box is [left, top, right, bottom]")
    .optional(),
  label: words.optional(),
});
