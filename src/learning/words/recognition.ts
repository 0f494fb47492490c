/** Finds what the user taught in a new picture. */
import { groupBy, maxBy, pick, uniqWith } from "es-toolkit";
import pluralize from "pluralize";
import type { Lexicon } from "../../english/lexicon.ts";
import { WHOLE } from "../../image/geometry.ts";
import { weightsOf, type ModelFiles } from "../../models/base/files.ts";
import type { Weights } from "../../onnx/tensor.ts";
import type { Analysis } from "../../pipeline/analysis/analysis.ts";
import { withChances } from "../../pipeline/regions/calibration.ts";
import { isTrusted, nameOf, type Region } from "../../pipeline/regions/region.ts";
import type { RankedRegion } from "../../pipeline/regions/select.ts";
import type { Correction, TaughtWord } from "../../shared/correction.ts";
import { featuresOf, likenessOf, prototypeOf, type Features } from "./likeness.ts";
import { withTaughtWords, type Match } from "./rename.ts";
import { candidatesIn, labelOf } from "./subject.ts";

/** A region of a corrected picture. It is an example of its word, and a negative for others. */
export interface Exemplar
  extends Features, Pick<Region, "label" | "category">, Pick<Correction, "caption" | "word" | "denied"> {
  /** When it was corrected. */
  at: number;
}

/** docs/evaluation.md says what they were set on. */
const BARS = {
  /** For a kind of thing, said with "perhaps". One example shows less of what the word covers. */
  perhaps: { one: 0.48, several: 0.42 },
  /** The same said plainly, which takes several examples or a near certain match. */
  plain: 0.52,
  /** The weight that a word needs among the examples' names. */
  sharedName: 0.2,
  /** For an animal's name. */
  coat: 0.75,
  sameKind: 0.3,
  /** For the name of a thing. */
  individual: 0.7,
  /** Only another shot of the same scene reaches this. There is no face recognition, so people's names need it too. */
  nearCertain: 0.85,
};
/** A name asserts the detector's word for the thing too. */
const LEAST_CONFIDENCE = 0.5;
/** A word that our own models know is not used where they all but rule it out. */
const LEAST_PRESENCE = 0.25;

type Candidate = Features & { region: RankedRegion };

export class Recogniser {
  private constructor(
    private readonly lexicon: Lexicon,
    private readonly likeness: Weights,
  ) {}

  static async load(files: ModelFiles, lexicon: Lexicon): Promise<Recogniser> {
    return new Recogniser(lexicon, await weightsOf(files, "likeness.safetensors"));
  }

  async exemplarsOf(
    { caption, word, denied, updatedAt }: Correction & { updatedAt: number },
    subject: RankedRegion,
    analysis: Analysis,
  ): Promise<Exemplar[]> {
    const exemplars = async (regions: RankedRegion[], role: Partial<Exemplar>): Promise<Exemplar[]> =>
      (await this.withFeatures(regions, analysis)).map(({ region, ...features }) => ({
        ...features,
        ...pick(region, ["label", "category"]),
        ...role,
        caption,
        at: updatedAt,
      }));
    return [
      ...(await exemplars(caption ? [subject] : [], { word })),
      // A word that is wrong for a picture is wrong for all that is in it.
      ...(await exemplars(denied?.length ? candidatesIn(analysis, this.lexicon) : [], { denied })),
    ];
  }

  /** The very same analysis where no word applies. */
  async apply(analysis: Analysis, exemplars: Exemplar[], denied: string[]): Promise<Analysis> {
    const { lexicon } = this;
    const taught = exemplars.filter(({ word }) => word && !denied.includes(word.text));
    if (!taught.length) return analysis;
    const candidates = await this.withFeatures(candidatesIn(analysis, lexicon), analysis);
    const found = Object.values(groupBy(taught, ({ word }) => `:${word!.text.toLowerCase()}`)).flatMap(
      (examples) => this.bestMatch(candidates, examples, exemplars, analysis) ?? [],
    );
    // A name says more than a kind.
    found.sort((a, b) => Number(b.word.isName) - Number(a.word.isName) || b.score - a.score);
    const matches = uniqWith(found, (a, b) => lexicon.overlap(nameOf(a.region), nameOf(b.region)));
    if (!matches.length) return analysis;

    // What the user took the trouble to name matters most, so it is selected first.
    const stated = matches.filter(({ word, isCertain }) => word.isName || isCertain);
    const isReplaced = ({ label }: RankedRegion): boolean =>
      stated.some(({ region }) => lexicon.overlap(region.label, label));
    const promoted = stated.map(({ region }) => ({ ...region, confidence: 1, salience: 1, taught: true }));
    const vouched = stated.flatMap(({ region }) => (isTrusted(region) ? [] : [[region.label, 1] as const]));
    return {
      ...analysis,
      regions: [...promoted, ...analysis.regions.filter((region) => !isReplaced(region))],
      presence: vouched.length ? withChances(analysis.presence, new Map(vouched)) : analysis.presence,
      guess: stated.some(({ word }) => !word.isName) ? undefined : analysis.guess,
      inUsersWords: (parts) => withTaughtWords(parts, matches, lexicon),
    };
  }

  private async withFeatures(regions: RankedRegion[], analysis: Analysis): Promise<Candidate[]> {
    const features = await featuresOf(regions, analysis, this.lexicon, this.likeness);
    return regions.map((region, index) => ({ ...features[index], region }));
  }

  private bestMatch(
    candidates: Candidate[],
    examples: Exemplar[],
    all: Exemplar[],
    analysis: Analysis,
  ): (Match & { score: number }) | undefined {
    const { word: taught, category } = maxBy(examples, ({ at }) => at)!;
    const word = { ...taught!, isName: taught!.isName || category === "people" };
    const prototype = prototypeOf(examples);
    const eligible = this.eligible(candidates, word, prototype, examples, analysis);
    const known = word.isName ? undefined : labelOf(word.text, this.lexicon);
    const matches = eligible.flatMap((candidate) => {
      const isCertain = word.isName
        ? this.asName(candidate, prototype, examples)
        : asKind(candidate, prototype, examples);
      if (isCertain === undefined || isNearerNegative(candidate, word, examples, all)) return [];
      // A guess at a word that SigLIP knows needs its vote too.
      if (known && !isCertain && (candidate.names.get(known) ?? 0) < BARS.sharedName) return [];
      return { region: candidate.region, word, isCertain, score: likenessOf(candidate, prototype).kind };
    });
    const best = maxBy(matches, ({ score, isCertain }) => score + Number(isCertain));
    // Where only the picture as a whole matches, the word takes over from the thing that we would have named.
    const named = eligible.find(({ region }) => isTrusted(region))?.region;
    return best && { ...best, region: isTrusted(best.region) ? best.region : (named ?? best.region) };
  }

  /** The regions that a word could stand for, however they look. */
  private eligible(
    candidates: Candidate[],
    word: TaughtWord,
    prototype: Features,
    examples: Exemplar[],
    { presence }: Analysis,
  ): Candidate[] {
    const { lexicon } = this;
    const known = word.isName ? undefined : labelOf(word.text, lexicon);
    if (known && (presence.get(known) ?? 1) < LEAST_PRESENCE) return [];
    const fitting = candidates.filter(({ region }) =>
      // What the detector has learned from thousands of boxes, a few examples can only rename.
      lexicon.isExhaustive(known)
        ? region.label === known && isTrusted(region)
        : // A table or a helmet can have the same box as the thing, and a sure name for another thing is not overruled.
          this.mayBeCalled(region, prototype, examples) || (region.box === WHOLE && !isTrusted(region)),
    );
    // Where we say that word already, or a more exact one, there is nothing to put right.
    const isSaid = ({ region }: Candidate): boolean =>
      isTrusted(region) && lexicon.kindsOf(nameOf(region)).includes(pluralize.singular(word.text));
    return !word.isName && fitting.some(isSaid) ? [] : fitting;
  }

  /** Whether we had called an example by this region's name, or SigLIP calls them by it or by a close broader word. */
  private mayBeCalled(region: Region, prototype: Features, examples: Exemplar[]): boolean {
    const words = this.lexicon.namesFor(nameOf(region));
    const close = words.length > 1 ? words.slice(0, -1) : words;
    return (
      examples.some(({ label }) => this.lexicon.overlap(label, region.label)) ||
      close.some((word) => (prototype.names.get(word) ?? 0) >= BARS.sharedName)
    );
  }

  /** Whether the match is near certain, and nothing if there is none. */
  private asName(candidate: Candidate, prototype: Features, examples: Exemplar[]): boolean | undefined {
    const { label, category, confidence } = candidate.region;
    const isSameKind = examples.some((example) => this.lexicon.overlap(example.label, label));
    const isSameScene = examples.some((example) => likenessOf(candidate, example).view >= BARS.nearCertain);
    if (!isSameKind || (confidence < LEAST_CONFIDENCE && !isSameScene)) return undefined;
    if (category === "people") return isSameScene ? false : undefined;
    const { kind, coat } = likenessOf(candidate, prototype);
    const fits = category === "animals" ? coat >= BARS.coat && kind >= BARS.sameKind : kind >= BARS.individual;
    return fits ? isSameScene : undefined;
  }
}

function asKind(candidate: Candidate, prototype: Features, { length }: Exemplar[]): boolean | undefined {
  const { kind, view } = likenessOf(candidate, prototype);
  if (candidate.region.category === "people" || kind < BARS.perhaps[length > 1 ? "several" : "one"]) return undefined;
  return length > 1 ? kind >= BARS.plain : view >= BARS.nearCertain;
}

/** Whether the user denied the word, or used another, for something still more like this region. */
function isNearerNegative(candidate: Candidate, word: TaughtWord, examples: Exemplar[], all: Exemplar[]): boolean {
  const nearness = (exemplar: Exemplar): number => {
    const { kind, coat } = likenessOf(candidate, exemplar);
    return word.isName ? kind + coat : kind;
  };
  const [own, since] = [Math.max(...examples.map(nearness)), Math.min(...examples.map(({ at }) => at))];
  const isNegative = (other: Exemplar): boolean => {
    if (other.denied) return other.denied.includes(word.text);
    if (other.caption.toLowerCase().includes(word.text.toLowerCase())) return false;
    // Before they had taught the word, their not using it meant nothing.
    return other.word ? other.word.isName === word.isName : other.at > since;
  };
  return all.some((other) => !examples.includes(other) && isNegative(other) && nearness(other) > own);
}
