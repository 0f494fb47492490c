import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { feedbackSchema } from "../shared/feedback-schema.ts";

const lineSchema = feedbackSchema.extend({ file: z.string().min(1) });
export type Teaching = z.infer<typeof lineSchema>;

/** Reads every line before any is learned. A picture's path may be relative to the file, or to the working folder. */
export async function readTeaching(file: string): Promise<Teaching[]> {
  const lines = new TextDecoder().decode(await readFile(file)).split(/\r\n?|\n/);
  return lines.flatMap((line, index) => {
    if (!line.trim()) return [];
    try {
      const teaching = lineSchema.parse(JSON.parse(line, (_, value) => value ?? undefined));
      const beside = path.resolve(path.dirname(file), teaching.file);
      return { ...teaching, file: existsSync(beside) ? beside : teaching.file };
    } catch (cause) {
      const reason =
        cause instanceof z.ZodError
          ? z.prettifyError(cause).replace(/\s+/g, " ")
          : "not one whole JSON object in UTF-8";
      throw new Error(`${file}, line ${index + 1}: ${reason}`, { cause });
    }
  });
}
