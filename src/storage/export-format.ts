/** The export file. docs/corrections.md describes it. */
import { z } from "zod";
import { VARIANT_KINDS } from "../shared/correction.ts";
import { failure } from "../shared/failure.ts";
import { feedbackSchema, wordSchema } from "../shared/feedback-schema.ts";

const FORMAT = "altogether-corrections";
const VERSION = 2;
/** About 2,500 corrections. Strings in browsers end at 512 MB. */
export const MAX_EXPORT_BYTES = 400 * 2 ** 20;

/** Version 2 only added `word`, `denied` and empty captions, so it reads version 1 too. */
const exported = feedbackSchema.extend({
  caption: feedbackSchema.shape.caption.or(z.literal("")),
  word: wordSchema.nullable().optional(),
  denied: z.string().array().optional(),
  id: z.string().min(1),
  original: z.string(),
  imageText: z.string(),
  pinned: z.boolean(),
  createdAt: z.number(),
  updatedAt: z.number(),
  variants: z
    .object({
      kind: z.enum(VARIANT_KINDS),
      caption: z.string().min(1),
      seed: z.int(),
      partner: z.string().optional(),
      rating: z.enum(["good", "bad"]).optional(),
    })
    .array()
    .optional(),
  picture: z.string().startsWith("data:image/jpeg;base64,"),
});
export type ExportedCorrection = z.infer<typeof exported>;

export const writeExport = (corrections: ExportedCorrection[]): string =>
  JSON.stringify({ format: FORMAT, version: VERSION, corrections: exported.array().parse(corrections) }, null, 1);

export function readExport(text: string): ExportedCorrection[] {
  const file = z.looseObject({ format: z.literal(FORMAT), version: z.int() }).safeParse(parsed(text)).data;
  if (!file) throw failure("failNotAnExport");
  if (file.version > VERSION) throw failure("failNewerExport");
  const corrections = exported.array().safeParse(file.corrections);
  if (!corrections.success) throw failure("failDamagedExport", corrections.error);
  return corrections.data;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw failure(text.slice(0, 100).includes(FORMAT) ? "failCutOffExport" : "failNotAnExport", error);
  }
}
