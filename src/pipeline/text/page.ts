/** A picture turned one way up: its likely lines, and what each language makes of them. Nothing is read twice. */
import { memoize, pick } from "es-toolkit";
import { throwIfCancelled } from "../../shared/cancellation.ts";
import { COLUMN_MODEL, OCR_MODELS, type Language } from "../../shared/languages.ts";
import { covers, findLines, type Candidate } from "./find-lines.ts";
import { widthOf, type Grey } from "./grey.ts";
import type { Ocr } from "./ocr.ts";
import { withSigns } from "./signs.ts";
import { stripOf, type Cut } from "./strip.ts";
import type { Dictionary } from "./traineddata.ts";
import { frameOf, turnedBy, type Frame, type Turn } from "./turn.ts";
import type { Word } from "./word.ts";

/** Two ways to cut a line out. Where they read alike, the reading is likelier to be right. */
const CUTS: Cut[] = [
  { height: 32, margin: 0.2, halo: 3, stretch: 1 },
  { height: 40, margin: 0.32, halo: 2, stretch: 1.2 },
];
/** Fences, keys and windows also stand in rows, but seldom on plain paper. `width` is in heights. */
const EVIDENT = { letters: 4.5, width: 2.5, contrast: 45, plainness: 0.85 };

/** On blank paper any faint speck near the letters is a sign, such as a decimal point. */
const BLANK_PAPER = { plainness: 0.97, halo: 7 };

export class Page {
  readonly candidates: Candidate[];
  readonly grey: Grey;
  readonly frame: Frame;
  readonly cutOf = memoize((line: Candidate) => pick(stripOf(line, CUTS[0]), ["plainness", "dots"]));
  private readonly readings = new Map<string, Word[]>();

  constructor(
    private readonly ocr: Ocr,
    original: Grey,
    turn: Turn,
  ) {
    this.grey = turnedBy(original, turn);
    this.frame = frameOf(original, turn);
    this.candidates = findLines(this.grey);
  }

  isEvident(line: Candidate): boolean {
    return (
      line.letters >= EVIDENT.letters &&
      widthOf(line.box) >= EVIDENT.width * line.height &&
      line.contrast >= EVIDENT.contrast &&
      this.cutOf(line).plainness >= EVIDENT.plainness
    );
  }

  /** The likeliest lines, each in a place of its own. On a photo, they need not be evident. */
  sample(count: number): Candidate[] {
    const lines: Candidate[] = [];
    for (const line of this.candidates.slice(0, 12 * count)) {
      if (lines.length >= count || lines.some(({ box }) => covers(box, line.box))) continue;
      if (this.isEvident(line) || (line.letters > 2 * EVIDENT.letters && line.contrast > 2 * EVIDENT.contrast))
        lines.push(line);
    }
    return lines;
  }

  /** The words of all these languages. */
  async dictionary(languages: Language[]): Promise<Dictionary> {
    const all = await Promise.all(languages.map((language) => this.ocr.dictionary(OCR_MODELS[language])));
    return (word) => all.some((has) => has(word));
  }

  async read(line: Candidate, language: Language, cut: 0 | 1, signal?: AbortSignal): Promise<Word[]> {
    const key = [line.box, line.level, line.page === this.grey, language, cut].join();
    if (!this.readings.has(key)) {
      await throwIfCancelled(signal);
      // A quarter turn makes columns into rows, and leaves their characters on their sides.
      const model = language === "ja" && this.frame.quarters === 1 ? COLUMN_MODEL : OCR_MODELS[language];
      const { plainness } = this.cutOf(line);
      const strip = stripOf(line, {
        ...CUTS[cut],
        ...(plainness < EVIDENT.plainness && { strict: true }),
        ...(plainness > BLANK_PAPER.plainness && { halo: BLANK_PAPER.halo }),
      });
      this.readings.set(key, strip.isBlank ? [] : withSigns(await this.ocr.read(strip, model), strip));
    }
    return this.readings.get(key)!;
  }
}
