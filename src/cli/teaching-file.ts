import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { feedbackSchema } from "../shared/feedback-schema.ts";
import { utf8Of } from "../shared/utf8.ts";

const lineSchema = feedbackSchema.extend({ file: z.string().min(1) });
export type Teaching = z.infer<typeof lineSchema>;

/** Reads every line before any is learned. A picture's path may be relative to the file, or to the working folder. */
export async function readTeaching(file: string): Promise<Teaching[]> {
  const text = utf8Of(await readFile(file));
  if (text === undefined) throw new Error(`${file}: not in UTF-8. Save it as UTF-8, and try again.`);
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (!line.trim()) return [];
    try {
      const teaching = lineSchema.parse(JSON.parse(line, (_, value) => value ?? undefined));
      const beside = path.resolve(path.dirname(file), teaching.file);
      return { ...teaching, file: existsSync(beside) ? beside : teaching.file };
    } catch (cause) {
      const reason =
        cause instanceof z.ZodError ? z.prettifyError(cause).replace(/\s+/g, " ") : "not one whole JSON object";
      throw new Error(`${file}, line ${index + 1}: ${reason}`, { cause });
    }
  });
}
