/** OCR of dense, clean print, with Tesseract. The captioner paraphrases such text instead of reading it. */
import { takeWhile } from "es-toolkit";
import { createOCREngine } from "tesseract-wasm";
import { enclose } from "../../image/geometry.ts";
import { resize, type Picture } from "../../image/picture.ts";
import type { ModelFiles } from "../../models/base/files.ts";
import type { TextBlock, TextWord } from "./reading.ts";

export interface OcrResult {
  text: string;
  blocks: TextBlock[];
  /** The line of words that the picture opens with, and those set like it just below. */
  heading: string;
  words: number;
  /** The share of all that looked like words which was read with confidence. */
  clarity: number;
}

const CONFIDENT = 0.6;
/** `top` is a share of the page's height, and `sameSize` and `gap` of the first line's. */
const HEADING = { top: 0.15, sameSize: 0.75, gap: 0.6, lines: 3, words: 3, confidence: 0.85 };
/** Tesseract wants letters some 25 pixels high, and screens show them at half that. */
const ENLARGED_PIXELS = 1_600_000;
const MAX_ENLARGEMENT = 2;

export type Engine = Awaited<ReturnType<typeof createOCREngine>>;

/** Each engine has a WebAssembly heap that only garbage collection frees, so one serves every picture. */
export async function loadOcr(files: ModelFiles): Promise<Engine> {
  const model = new Blob([await files("ocr-english.gz")]).stream().pipeThrough(new DecompressionStream("gzip"));
  const engine = await createOCREngine({ wasmBinary: await files("ocr.wasm") });
  engine.loadModel(await new Response(model).arrayBuffer());
  return engine;
}

export function runOcr(engine: Engine, picture: Picture): OcrResult {
  try {
    const page = darkOnWhite(picture);
    engine.loadImage(page);
    const all = engine
      .getTextBoxes("word")
      // In a sans-serif font, "I" is a bare stroke.
      .map((word) => (word.text === "|" ? { ...word, text: "I" } : word))
      .filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
    const read = all.filter(({ confidence }) => confidence >= CONFIDENT);
    const lines: TextWord[][] = [];
    for (const { text, confidence, flags, rect } of read) {
      if (flags & 1 || !lines.length) lines.push([]);
      const { width, height } = page;
      lines.at(-1)!.push({
        text,
        confidence,
        box: [rect.left / width, rect.top / height, rect.right / width, rect.bottom / height],
      });
    }
    return {
      blocks: lines.map((words) => {
        const box = enclose(words.map(({ box }) => box));
        return { box, lines: [{ text: words.map(({ text }) => text).join(" "), box, words }] };
      }),
      text: read.map(({ text }) => text).join(" "),
      heading: headingOf(engine.getTextBoxes("line"), page.height),
      words: read.length,
      clarity: read.length / (all.length || 1),
    };
  } finally {
    engine.clearImage();
  }
}

function headingOf(lines: ReturnType<Engine["getTextBoxes"]>, pageHeight: number): string {
  const heightOf = ({ rect }: (typeof lines)[number]): number => rect.bottom - rect.top;
  const [first, ...rest] = lines.filter(({ text }) => text.trim());
  if (!first || first.rect.top > HEADING.top * pageHeight) return "";
  const goesOn = (line: typeof first, index: number): boolean =>
    heightOf(line) > HEADING.sameSize * heightOf(first) &&
    line.rect.top - (rest[index - 1] ?? first).rect.bottom < HEADING.gap * heightOf(first);
  const heading = [first, ...takeWhile(rest, goesOn)];
  const text = heading.map((line) => line.text.trim()).join(" ");
  const clear = heading.length <= HEADING.lines && heading.every(({ confidence }) => confidence >= HEADING.confidence);
  return clear && (text.match(/\p{L}{2,}/gu)?.length ?? 0) >= HEADING.words ? text : "";
}

/** Each pixel's distance from the commonest shade of its row, so that light, dark and grey text all become dark on white. */
function darkOnWhite(picture: Picture): Picture {
  const scale = Math.min(MAX_ENLARGEMENT, Math.sqrt(ENLARGED_PIXELS / (picture.width * picture.height)));
  const large = resize(picture, Math.round(picture.width * scale), Math.round(picture.height * scale));
  const { width, height, data } = large;
  for (let y = 0; y < height; y++) {
    const line = data.subarray(y * width * 4, (y + 1) * width * 4);
    const counts = new Uint32Array(32);
    for (let at = 0; at < line.length; at += 4) counts[(line[at] + 2 * line[at + 1] + line[at + 2]) >> 5]++;
    const paper = counts.indexOf(Math.max(...counts)) * 8 + 4;
    for (let at = 0; at < line.length; at += 4) {
      const distance = Math.abs((line[at] + 2 * line[at + 1] + line[at + 2]) / 4 - paper);
      line[at] = line[at + 1] = line[at + 2] = 265 - 1.7 * distance;
    }
  }
  return large;
}
