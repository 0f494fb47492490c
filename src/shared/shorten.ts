/** How much of a picture's text a name holds at each detail level, in characters. */
const LIMITS = [60, 110, 180, 260, 360, 500, 700];
/** As shares of the limit: less says too little, and a little more is worth it to end well. */
const LENGTH = { least: 0.5, most: 1.3 };

/** Places to stop, the best first. A full stop after a short capitalised word, as in "St.", ends nothing. */
const SENTENCE_END = /(?<=(?:[!?…।؟]|(?<!(?:^|\P{L})\p{Lu}\p{Ll}{0,2}|\.\p{L})\.)["'”’)]*)\s|(?<=[。！？])/gu;
const CLAUSE_END = /(?<=[,;:،])\s|\s(?=[–—(-])|(?<=[、，])/gu;
/** Short words mostly begin a phrase: "of", "und", "para". */
const PHRASE_END = /(?<=\S{4})\s(?=\p{Ll}{1,3}\s)/gu;

/** Cuts at the best break that leaves a useful length. A higher level never says less. */
export function shortened(text: string, detail: number): string {
  const end = endOf(text, detail);
  return end < text.length ? `${text.slice(0, end).trimEnd()} …` : text;
}

function endOf(text: string, detail: number): number {
  const limit = LIMITS[detail - 1];
  const [least, most] = [Math.max(LENGTH.least * limit, detail > 1 ? endOf(text, detail - 1) : 0), LENGTH.most * limit];
  if (text.length <= limit) return text.length;
  const head = text.slice(0, most + 10);
  const at = (pattern: RegExp): number[] => [...head.matchAll(pattern)].map(({ index }) => index);
  const starts = (granularity: "word" | "grapheme"): number[] =>
    [...new Intl.Segmenter(undefined, { granularity }).segment(head)].map(({ index }) => index);
  for (const breaks of [
    [...at(SENTENCE_END), text.length],
    at(CLAUSE_END),
    at(PHRASE_END),
    at(/\s/g),
    starts("word"),
    starts("grapheme"),
  ]) {
    const useful = breaks.filter((end) => end >= least && end <= most);
    if (useful.length) return useful.findLast((end) => end <= limit) ?? useful[0];
  }
  return limit;
}
