/** Reads one picture, and keeps what it has read. */
import type { Picture } from "../../image/picture.ts";
import type { Kind } from "../../shared/description.ts";
import { runOcr, type Engine, type OcrResult } from "./ocr.ts";
import { readText, type Ask, type TextChance } from "./read.ts";
import type { Reading, ReadOptions, TextBlock } from "./reading.ts";

export class PictureReader {
  private printed?: OcrResult;
  private reading?: Reading;

  constructor(
    private readonly engine: () => Promise<Engine>,
    private readonly ask: Ask,
    private readonly picture: Picture,
    private readonly appearance: { kind: Kind; text: TextChance },
  ) {}

  async text({ signal }: ReadOptions = {}): Promise<Reading> {
    if (this.reading) return this.reading;
    const readers = { ocr: () => this.ocr(), ask: this.ask };
    const text = await readText(readers, this.picture, this.appearance, signal);
    return (this.reading = { blocks: text ? [{ lines: [{ text }] }] : [], unreadable: false });
  }

  async print({ signal }: ReadOptions = {}): Promise<TextBlock[]> {
    signal?.throwIfAborted();
    return (await this.ocr()).blocks;
  }

  async title({ signal }: ReadOptions = {}): Promise<string> {
    signal?.throwIfAborted();
    return (await this.ocr()).heading;
  }

  private async ocr(): Promise<OcrResult> {
    return (this.printed ??= runOcr(await this.engine(), this.picture));
  }
}
