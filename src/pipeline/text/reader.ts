/** Reads one picture: turns it upright, reads its print, has doubtful lettering read again, and quotes what holds. */
import type { Picture } from "../../image/picture.ts";
import { throwIfCancelled } from "../../shared/cancellation.ts";
import type { Kind } from "../../shared/description.ts";
import { readableLanguages, type Language } from "../../shared/languages.ts";
import { withAxisTitles } from "./axis-titles.ts";
import { headingOf } from "./heading.ts";
import { needsSecondReader, readLettering, type Ask } from "./lettering.ts";
import type { Ocr } from "./ocr.ts";
import { readPrint } from "./print.ts";
import { inReadingOrder, quoted, written, type Dictionaries, type Print } from "./quote.ts";
import { NO_TEXT, type Reading, type ReadOptions, type TextBlock, type TextChance } from "./reading.ts";
import { pagesOf, upright } from "./upright.ts";

/** Only results are kept, and no page, which is several times the size of the picture. */
export class PictureReader {
  private readonly prints = new Map<string, Print>();
  private readonly readings = new Map<string, Reading>();

  constructor(
    private readonly ocr: Ocr,
    private readonly ask: Ask,
    private readonly picture: Picture,
    private readonly appearance: { kind: Kind; text: TextChance },
  ) {}

  async text({ signal, languages = [] }: ReadOptions = {}): Promise<Reading> {
    const { kind, text: chance } = this.appearance;
    if (chance === "none") return NO_TEXT;
    const key = readableLanguages(languages).join();
    if (!this.readings.has(key)) {
      const print = await this.printed({ signal, languages });
      const lettering = needsSecondReader(print, kind)
        ? await readLettering(print, this.picture, this.ask, this.appearance, signal)
        : undefined;
      const { blocks, unreadable } = quoted(print, lettering);
      this.readings.set(key, { blocks, unreadable: unreadable && chance === "likely" });
    }
    return this.readings.get(key)!;
  }

  /** Each cell of a table, and each label along an axis, is a line of its own. */
  async print(options: ReadOptions = {}): Promise<TextBlock[]> {
    const print = await this.printed(options);
    return quoted({ ...print, blocks: print.blocks.map((rows) => rows.flat().map((line) => [line])) }).blocks;
  }

  async title(options?: ReadOptions): Promise<string> {
    return headingOf(await this.print(options));
  }

  private async printed({ signal, languages = [] }: ReadOptions): Promise<Print> {
    const asked = readableLanguages(languages);
    if (!this.prints.has(asked.join())) this.prints.set(asked.join(), await this.readPrint(asked, signal));
    return this.prints.get(asked.join())!;
  }

  private async readPrint(asked: Language[], signal?: AbortSignal): Promise<Print> {
    await throwIfCancelled(signal);
    const pages = pagesOf(this.ocr, this.picture);
    const { page, languages } = await upright(pages, asked, signal);
    const dictionaries: Dictionaries = new Map();
    for (const language of languages) dictionaries.set(language, await page.dictionary([language]));
    const all = await readPrint(page, languages, signal);
    const { lines, titles } =
      this.appearance.kind === "chart" && !page.frame.quarters
        ? await withAxisTitles(page, all, pages(3), languages, signal)
        : { lines: all, titles: [] };
    return {
      frame: page.frame,
      dictionaries,
      blocks: inReadingOrder(page, lines),
      sideways: titles.map((title) => written(pages(3).frame, [[title]], dictionaries)),
    };
  }
}
