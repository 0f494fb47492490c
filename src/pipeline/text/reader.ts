/** Reads one picture, and keeps what it has read: turn it upright, read its print, have doubtful lettering read again, and quote what holds. */
import { median, memoize, once, partition } from "es-toolkit";
import type { Picture } from "../../image/picture.ts";
import type { Kind } from "../../shared/description.ts";
import { readableLanguages, type Language } from "../../shared/languages.ts";
import { chooseLanguages } from "./choose-languages.ts";
import { pageOf } from "./grey.ts";
import { headingOf } from "./heading.ts";
import type { Block } from "./layout.ts";
import { readLettering, type Ask, type AskOfSheet, type Lettering } from "./lettering.ts";
import type { Ocr } from "./ocr.ts";
import { Page } from "./page.ts";
import { readPrint } from "./print.ts";
import { inReadingOrder, isLegible, written } from "./quote.ts";
import type { TextChance } from "./read.ts";
import { NO_TEXT, type Reading, type ReadOptions, type TextBlock } from "./reading.ts";
import { hasForeignLetters, isQuoted, isSure, sizeOf, tidied, wordsIn, type Line } from "./word.ts";

interface Print {
  page: Page;
  languages: Language[];
  blocks: Block<Line>[];
}

/** A page is upright if this share of its likeliest lines is read. Another way up must be read `lead` times as well. */
const UPRIGHT = { share: 0.4, lead: 2, letters: 8 };
/** Steeper lines than this are found only in pieces. */
const SLANT = { slope: 0.05, lines: 5 };
/** Print this long, and this clear, needs no second reader. */
const PLAIN_PRINT = { letters: 50, sure: 0.97, onScreen: 0.6 };
/** Less unread text than this, in letters and as a share of all, is a watermark or an ornament. */
const WORTH_ADMITTING = { letters: 8, share: 0.2 };

export class PictureReader {
  private readonly prints = new Map<string, Print>();
  private readonly readings = new Map<string, Reading>();
  private readonly grey = once(() => pageOf(this.picture));
  private readonly page = memoize((quarters: number) => this.levelled(quarters));

  constructor(
    private readonly ocr: () => Promise<Ocr>,
    private readonly ask: Ask,
    private readonly picture: Picture,
    private readonly appearance: { kind: Kind; text: TextChance },
    private readonly askOfSheet?: AskOfSheet,
  ) {}

  async text({ signal, languages = [] }: ReadOptions = {}): Promise<Reading> {
    if (this.appearance.text === "none") return NO_TEXT;
    const key = readableLanguages(languages).join();
    if (!this.readings.has(key)) {
      const print = await this.printed({ signal, languages });
      const lines = print.blocks.map((rows) => rows.flat());
      const lettering = this.needsSecondReader(lines.flat())
        ? await readLettering(print.page, lines, { whole: this.ask, sheet: this.askOfSheet }, signal)
        : undefined;
      this.readings.set(key, this.quoted(print, lettering));
    }
    return this.readings.get(key)!;
  }

  /** Each cell of a table, and each label along an axis, is a line of its own. */
  async print(options: ReadOptions = {}): Promise<TextBlock[]> {
    const { page, blocks, languages } = await this.printed(options);
    const cells = blocks.map((rows) => rows.flat().map((line) => [line]));
    return this.quoted({ page, languages, blocks: cells }).blocks;
  }

  async title(options?: ReadOptions): Promise<string> {
    return headingOf(await this.print(options));
  }

  private async printed({ signal, languages: tags = [] }: ReadOptions): Promise<Print> {
    const asked = readableLanguages(tags);
    if (!this.prints.has(asked.join())) {
      const { page, languages } = await this.upright(asked, signal);
      this.prints.set(asked.join(), {
        page,
        languages,
        blocks: inReadingOrder(page, await readPrint(page, languages, signal)),
      });
    }
    return this.prints.get(asked.join())!;
  }

  private async upright(asked: Language[], signal?: AbortSignal): Promise<Omit<Print, "blocks">> {
    let best = { page: this.page(0), ...(await chooseLanguages(this.page(0), asked, signal)) };
    for (const quarters of [1, 3, 2]) {
      if (
        best.sure >= Math.max(UPRIGHT.letters, UPRIGHT.share * best.letters) &&
        !(quarters === 1 && asked.includes("ja"))
      )
        break;
      const other = { page: this.page(quarters), ...(await chooseLanguages(this.page(quarters), asked, signal)) };
      if (other.sure >= Math.max(UPRIGHT.letters, UPRIGHT.lead * best.sure, UPRIGHT.share * other.letters))
        best = other;
    }
    return best;
  }

  private levelled(quarters: number): Page {
    const page = new Page(this.ocr, this.grey(), { quarters, slope: 0 });
    const slope = median(page.sample(SLANT.lines).map(({ slope }) => slope));
    return Math.abs(slope) > SLANT.slope ? new Page(this.ocr, this.grey(), { quarters, slope }) : page;
  }

  private needsSecondReader(lines: Line[]): boolean {
    const words = lines.flatMap(({ words }) => tidied(words));
    const inEnglish = !hasForeignLetters(wordsIn(lines.filter(({ language }) => language !== "en")).filter(isQuoted));
    const share = sizeOf(words.filter(isSure)) / sizeOf(words);
    const onScreen = ["screenshot", "chart"].includes(this.appearance.kind);
    return (
      inEnglish &&
      !(sizeOf(words) >= PLAIN_PRINT.letters && share >= (onScreen ? PLAIN_PRINT.onScreen : PLAIN_PRINT.sure))
    );
  }

  private quoted({ page, blocks, languages }: Print, lettering?: Lettering): Reading {
    const mended = (line: Line): Line => ({ ...line, words: tidied(lettering?.mended.get(line) ?? line.words) });
    const unplacedAfter = (lines: (Line | undefined)[]): TextBlock[] =>
      (lettering?.unplaced ?? [])
        .filter(({ after }) => lines.includes(after))
        .map(({ text }) => ({ lines: [{ text }], language: "en" }));
    const [legible, lost] = partition(blocks, (rows) => isLegible(rows.flat().map(mended)));
    const quoted = [
      ...unplacedAfter([undefined]),
      ...blocks.flatMap((rows) => [
        ...(legible.includes(rows)
          ? [
              written(
                page,
                rows
                  .map((row) =>
                    row.map(mended).filter(({ words, evident }) => words.some(isQuoted) || (evident && words.length)),
                  )
                  .filter((row) => row.length),
                languages,
              ),
            ]
          : []),
        ...unplacedAfter(rows.flat()),
      ]),
    ];
    const unread = sizeOf(wordsIn(lost.flat(2).filter(({ evident }) => evident)));
    const read = sizeOf(quoted.flatMap(({ lines }) => lines));
    const plainly =
      unread >= Math.max(WORTH_ADMITTING.letters, WORTH_ADMITTING.share * (read + unread)) ||
      Boolean(lettering?.foreign);
    return { blocks: quoted, unreadable: plainly && this.appearance.text === "likely" };
  }
}
