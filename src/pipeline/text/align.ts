/** Finds a line that OCR has read, however badly, among the words that the captioner said. */
import { distance } from "fastest-levenshtein";
import { minBy, range } from "es-toolkit";
import { lettersOf } from "./word.ts";

/** Stretches of the two readings that stand for the same ink. Either may be empty. */
export interface Pair<Seen, Said> {
  seen: Seen[];
  said: Said[];
  /** From 0 to 1. */
  likeness: number;
}

export interface Alignment<Seen, Said> {
  pairs: Pair<Seen, Said>[];
  likeness: number;
}

type Spelt = { text: string };

/** How many words of each a pair may take, since readers disagree about spaces. */
const STEPS = [
  [1, 1],
  [1, 0],
  [0, 1],
  [1, 2],
  [2, 1],
  [1, 3],
  [3, 1],
  [2, 2],
];
const LUMPED = 0.55;
const PER_EXTRA_WORD = 0.4;

/** Signs that OCR takes for each other count as one. */
const LOOK_ALIKES: Record<string, string> = { "|": "i", 1: "i", 5: "s", 0: "o" };

const spelling = (words: Spelt[]): string =>
  lettersOf(
    words
      .map(({ text }) => text)
      .join("")
      .replace(/[|150]/g, (sign) => LOOK_ALIKES[sign]),
  );

/** The cheapest edits that turn all of `seen` into any stretch of `said`. */
export function align<Seen extends Spelt, Said extends Spelt>(seen: Seen[], said: Said[]): Alignment<Seen, Said> {
  type Path = { cost: number; pairs: Pair<Seen, Said>[] };
  const paths: Path[][] = [range(said.length + 1).map(() => ({ cost: 0, pairs: [] }))];
  for (let i = 1; i <= seen.length; i++) {
    paths.push([]);
    for (let j = 0; j <= said.length; j++) {
      const options = STEPS.filter(([a, b]) => a <= i && b <= j).map(([a, b]): Path => {
        const pair = { seen: seen.slice(i - a, i), said: said.slice(j - b, j) };
        const [one, other] = [spelling(pair.seen), spelling(pair.said)];
        const edits = distance(one, other);
        const { cost, pairs } = paths[i - a][j - b];
        const likeness = 1 - edits / (Math.max(one.length, other.length) || 1);
        // Words that one reader missed must not vanish into a pair with their neighbour.
        const lumped = a + b > 2 && likeness < LUMPED ? Infinity : 0;
        return {
          cost: cost + edits + lumped + PER_EXTRA_WORD * (Math.abs(a - 1) + Math.abs(b - 1)),
          pairs: [...pairs, { ...pair, likeness }],
        };
      });
      paths[i].push(minBy(options, ({ cost }) => cost)!);
    }
  }
  const { cost, pairs } = minBy(paths.at(-1)!, ({ cost }) => cost)!;
  return {
    pairs,
    likeness: 1 - cost / Math.max(1, spelling(seen).length, spelling(pairs.flatMap(({ said }) => said)).length),
  };
}
