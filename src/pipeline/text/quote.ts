/** Decides what of a page may be quoted, and writes it down. */
import { difference, maxBy, median, round, union } from "es-toolkit";
import { centre, enclose, type Box } from "../../image/geometry.ts";
import { isLatin, type Language } from "../../shared/languages.ts";
import { isRightToLeft } from "./combine.ts";
import { layOut, type Block } from "./layout.ts";
import type { Page } from "./page.ts";
import type { Reading, TextBlock, TextLine } from "./reading.ts";
import { rulesOn } from "./rules.ts";
import type { Opinion } from "./second-opinion.ts";
import { isKnown } from "./spelling.ts";
import type { Dictionary } from "./traineddata.ts";
import { inPicture, type Frame } from "./turn.ts";
import {
  CONFIDENCE,
  hasForeignLetters,
  isQuoted,
  isSure,
  meanConfidence,
  sizeOf,
  textOf,
  tidied,
  wordsIn,
  type Line,
  type Word,
} from "./word.ts";

export type Dictionaries = Map<Language, Dictionary>;

/** What OCR made of a picture. */
export interface Print {
  frame: Frame;
  /** Of the languages that it was read in. */
  dictionaries: Dictionaries;
  blocks: Block<Line>[];
  /** Text that runs another way than the rest. */
  sideways: TextBlock[];
}

/** Less unread text than this, in letters and as a share of all, is a watermark or an ornament. */
const WORTH_ADMITTING = { letters: 8, share: 0.2 };
/** A line that is not evidently text leaves a gap only if it was nearly read. */
const NEARLY_READ = { letters: 4, confidence: 0.4 };
/** In a script that OCR does not know, it is still sure of a word here and there. */
const LEGIBLE_SHARE = 0.5;
const POOR = { words: 3, share: 0.15 };

export function inReadingOrder(page: Page, lines: Line[]): Block<Line>[] {
  const slope = median(lines.map(({ slope }) => slope));
  const levelled = lines.map((line) => {
    const [x, y] = centre(line.box);
    const middle = y - slope * (x - page.grey.width / 2);
    return { line, box: [line.box[0], middle - line.height / 2, line.box[2], middle + line.height / 2] as Box };
  });
  const words = wordsIn(lines).filter(isQuoted);
  const rightToLeft = sizeOf(words.filter((word) => isRightToLeft([word]))) > sizeOf(words) / 2;
  return layOut(levelled, { isRuled: rulesOn(page.grey), rightToLeft }).map((rows) =>
    rows.map((row) => row.map(({ line }) => line)),
  );
}

export function quoted({ frame, dictionaries, blocks, sideways }: Print, opinion?: Opinion): Reading {
  const unplacedAfter = (lines: (Line | undefined)[]): TextBlock[] =>
    (opinion?.unplaced ?? []).filter(({ after }) => lines.includes(after)).map(({ text }) => ({ lines: [{ text }] }));
  const result = unplacedAfter([undefined]);
  let unread = 0;
  for (const block of blocks) {
    const mended = block.map((row) =>
      row.map((line) => ({ ...line, words: tidied(opinion?.mended.get(line) ?? line.words) })),
    );
    const rows = warily(mended)
      .map((row) => row.filter(isText))
      .filter((row) => row.length);
    const kept = isLegible(rows.flat())
      ? rows
      : rows.filter((row) => wordsIn(row).every(({ confidence }) => confidence >= CONFIDENCE.agreed));
    if (kept.length) result.push(written(frame, kept, dictionaries));
    unread += sizeOf(
      wordsIn(
        difference(rows, kept)
          .flat()
          .filter(({ evident }) => evident),
      ),
    );
    result.push(...unplacedAfter(block.flat()));
  }
  const read = sizeOf(result.flatMap(({ lines }) => lines));
  const unreadable = unread >= Math.max(WORTH_ADMITTING.letters, WORTH_ADMITTING.share * (read + unread));
  return { blocks: [...result, ...sideways], unreadable: unreadable || Boolean(opinion?.foreign) };
}

/** Where many words could not be read, those that barely could are mostly wrong too. */
function warily(rows: Block<Line>): Block<Line> {
  const words = wordsIn(rows.flat().filter(isText));
  const lost = words.filter((word) => !isQuoted(word));
  if (lost.length < POOR.words || sizeOf(lost) < POOR.share * sizeOf(words)) return rows;
  const doubted = (word: Word): Word => (isSure(word) ? word : { ...word, confidence: Math.min(word.confidence, 0.5) });
  return rows.map((row) => row.map((line) => ({ ...line, words: line.words.map(doubted) })));
}

const isText = ({ words, evident }: Line): boolean =>
  words.some(isQuoted) ||
  (evident ? words.length > 0 : sizeOf(words) >= NEARLY_READ.letters && meanConfidence(words) > NEARLY_READ.confidence);

function isLegible(lines: Line[]): boolean {
  const words = wordsIn(lines.filter(({ evident, words }) => evident || words.some(isQuoted)));
  return sizeOf(words.filter(isQuoted)) > LEGIBLE_SHARE * sizeOf(words);
}

/** A tab parts the cells of a row, and one gap stands for several lost lines. */
export function written(frame: Frame, rows: Block<Line>, dictionaries: Dictionaries): TextBlock {
  const placed = (box: Box): Box => inPicture(box, frame).map((edge) => round(edge, 4)) as Box;
  const isLost = (cells?: Line[]): boolean => Boolean(cells && !wordsIn(cells).some(isQuoted));
  const lines = rows
    .filter((cells, index) => !isLost(cells) || !isLost(rows[index - 1]))
    .map((cells): TextLine => ({
      text: cells.map(({ words }) => textOf(words)).join("\t"),
      box: placed(enclose(cells.map(({ box }) => box))),
      words: wordsIn(cells)
        .filter(isQuoted)
        .map(({ text, box, confidence }) => ({ text, box: placed(box), confidence })),
    }));
  return { lines, box: enclose(lines.map(({ box }) => box!)), language: languageIn(rows.flat(), dictionaries) };
}

/** Latin models read each other's words, so the dictionaries decide among them. They all hold much English. */
function languageIn(lines: Line[], dictionaries: Dictionaries): Language | undefined {
  const words = wordsIn(lines).filter((word) => isQuoted(word) && /\p{L}/u.test(word.text));
  if (!words.length) return undefined;
  const latin = words.filter(({ text }) => /\p{sc=Latn}/u.test(text));
  const other = lines.filter(({ language }) => !isLatin(language));
  if (other.length && latin.length < words.length) return maxBy(other, ({ words }) => sizeOf(words))!.language;
  const languages = union<Language>(["en"], [...dictionaries.keys()].filter(isLatin));
  const knownIn = (language: Language): Word[] =>
    latin.filter(
      (word) => isKnown(word.text, dictionaries.get(language)!) && !(language === "en" && hasForeignLetters([word])),
    );
  return maxBy(languages, (language) => sizeOf(knownIn(language)));
}
