/** A picture's text: where it is, and what it tells of the app or page. */
import { compact, countBy, groupBy, maxBy, median, sumBy, upperFirst } from "es-toolkit";
import { listed } from "../../english/grammar.ts";
import { fixedPhrase, type PhraseKey } from "../../english/phrases.ts";
import { wordsOf } from "../../english/words.ts";
import { flatColourShares, inkIn, isNeutral } from "../../image/colours.ts";
import { enclose } from "../../image/geometry.ts";
import { GAP, type Passage } from "../../shared/description.ts";
import { blockText, type TextBlock, type TextLine } from "../text/reading.ts";
import { placeOf } from "./places.ts";
import { quoted, quotedBlock, stated, type Context, type Step } from "./step.ts";

/** With more blocks than this, their places are more to hear than the text. */
const MAX_PLACED = 5;
/** A heading is this much taller than the usual line. */
const HEADING = 1.35;
/** Of the picture's height: where a name or an address says whose page it is. */
const MASTHEAD = 0.2;
const ADDRESS = /^(?:https?:\/\/)?((?:[a-z\d-]+\.)+[a-z]{2,})(?:\/\S*)?$/;
const CONTROLS: Partial<Record<PhraseKey, string>> = {
  controlSearch: "a search box",
  controlButtons: "buttons",
  controlSwitches: "toggle switches",
  controlPictures: "photographs",
};
const SURE_OF_CONTROL = 0.8;

const blocksOf = async ({ analysis, options }: Context): Promise<TextBlock[]> => (await analysis.text(options)).blocks;

/** All of it in reading order, unless the reader has heard it. */
export const wholeText: Step = async (context) => {
  const blocks = context.told.some(({ topic }) => topic === "text") ? [] : await blocksOf(context);
  return blocks.length ? [stated("textReads"), ...blocks.map(quotedBlock)] : [];
};

/** Which words go with which part. */
export const placedText: Step = async (context) => {
  const blocks = await blocksOf(context);
  if (blocks.length > MAX_PLACED || !blocks.every(({ box }) => box)) return wholeText(context);
  return Object.entries(groupBy(blocks, ({ box }) => placeOf(box!))).flatMap(([place, own]) => [
    stated("textAt", upperFirst(place)),
    ...own.map(quotedBlock),
  ]);
};

/** How much text there is, and what stands out. */
export const textLayout: Step = async (context) => {
  const blocks = await blocksOf(context);
  const lines = blocks.flatMap((block) => block.lines);
  const located = lines.filter(({ box, text }) => box && /\p{L}{3}/u.test(text));
  if (!located.length) return [];
  const sizeOf = ({ box }: TextLine): number => box![3] - box![1];
  const [largest, usual] = [maxBy(located, sizeOf)!, median(located.map(sizeOf))];
  const block = blocks.find((own) => own.lines.includes(largest))!;
  const heading = block.lines.filter((line) => line.box && sizeOf(line) > 0.7 * sizeOf(largest));
  const words = sumBy(blocks, (own) => wordsOf(blockText(own)).length);
  const amount = stated(lines.length > 1 ? "textAmount" : "textOneLine", String(lines.length), String(words));
  // Where much went unread, a count would make light of the text.
  const isAllRead =
    !(await context.analysis.text(context.options)).unreadable && !lines.some(({ text }) => text.includes(GAP));
  const general = [...(isAllRead ? [amount] : []), ...inkOf(located, context)];
  if (sizeOf(largest) < HEADING * usual || heading.length > 3) return general;
  const place = placeOf(enclose(heading.map(({ box }) => box!)));
  return [...general, stated("textLargest", place), quoted(heading.map(({ text }) => text).join(" "), block.language)];
};

/** Thin letters blend with their ground, so those without a hue of their own are only dark or light. */
function inkOf(lines: TextLine[], { analysis: { picture } }: Context): Passage[] {
  const [[ground]] = flatColourShares(picture);
  const inks = lines.map(({ box }) => {
    const { colour, isDark } = inkIn(picture, box!);
    return isNeutral(colour) || colour === ground ? fixedPhrase(isDark ? "inkDark" : "inkLight") : colour;
  });
  const [ink, count] = maxBy(Object.entries(countBy(inks, String)), ([, own]) => own)!;
  return count >= 0.6 * inks.length && !picture.transparent
    ? [stated(count < inks.length ? "textInkMostly" : "textInk", ink)]
    : [];
}

/** Whose app or page it is, if that is printed at its top. */
export const source: Step = async (context) => {
  const lines = (await blocksOf(context)).flatMap((block) => block.lines);
  const top = lines.filter(({ box }) => box && box[1] < MASTHEAD).flatMap(({ text }) => text.split(/\s+/));
  const [address] = compact(top.map((word) => ADDRESS.exec(word)?.[1]));
  if (!top.length) return [];
  const query = {
    question: "Which website or app is this?\nGive a very brief answer.",
    maxTokens: 8,
    stop: /\.\s|\n/,
  };
  const { text: said, tokens } = await (await context.look()).say(query);
  const text = said.replace(/\.$/, "");
  const isPrinted = ` ${top.join(" ")} `.toLowerCase().includes(` ${text.toLowerCase()} `);
  if (!text || !isPrinted || tokens[0].probability < 0.6)
    return address ? [stated("sourceAddress"), quoted(address)] : [];
  return [stated("source"), quoted(text)];
};

export const controls: Step = async ({ look }) => {
  const names = Object.values(CONTROLS);
  const wordings = names.flatMap((name) => [`Does the image contain ${name}?`, `Can you see ${name}?`]);
  const chances = await (await look()).chancesOfYes(wordings);
  const seen = (Object.keys(CONTROLS) as PhraseKey[]).filter(
    (_, index) => Math.min(chances[2 * index], chances[2 * index + 1]) >= SURE_OF_CONTROL,
  );
  return seen.length ? [stated("controls", listed(seen.map((key) => fixedPhrase(key))))] : [];
};
