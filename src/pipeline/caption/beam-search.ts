/** Stage 5: a beam search that follows the region pointer. */
import { range, sortBy, sumBy } from "es-toolkit";
import { endsMidPhrase } from "../../english/grammar.ts";
import { isArticle, isColour } from "../../english/words.ts";
import type { KvCache } from "../../models/base/kv-cache.ts";
import { nextTokens, type TokenProbability } from "../../models/base/logits.ts";
import { Sequences, type Sequence } from "../../models/base/sequences.ts";
import { guessedTokens } from "./guesses.ts";
import type { BeamPenalty } from "./penalties.ts";
import { LONE_PHRASE, type Pointer, type PointerRows, type Remaining } from "./pointer.ts";

/** How many beams are kept, and how far below the best, in nats. */
export interface Breadth {
  width: number;
  margin: number;
  /** A beam ends if it could not catch up with a finished one in this many certain tokens. */
  stepsToCatchUp: number;
}

/** On 200 photos kept out of training, the narrow search has the same CIDEr with two thirds of the rows. */
const NARROW: Breadth = { width: 2, margin: 2, stepsToCatchUp: 2 };
export const WIDE: Breadth = { width: 3, margin: Infinity, stepsToCatchUp: Infinity };
const SEARCH = { lengthPower: 1.2, colourShare: 0.6 };
const BRANCHES = 5;
const MAX_PIECE_TOKENS = 16;
const MAX_PHRASE_TOKENS = 8;
const SURE_OF_WORD = 0.3;
const STEM_LETTERS = 3;
/** Alternatives this much less likely than a beam's best token are never worth a row of the decoder. */
const HOPELESS = 0.02;

interface Beam {
  pieces: number[][];
  logProbability: number;
  /** The same, less the beam penalty. */
  score: number;
  steps: number;
  /** Nothing once the beam is finished. */
  sequence?: Sequence;
}

const meritOf = ({ score, steps }: Beam, moreSteps = 0): number => score / (steps + moreSteps) ** SEARCH.lengthPower;

export class BeamSearch {
  private readonly colours = new Map<number, boolean>();

  constructor(private readonly rows: PointerRows) {}

  /** The words for each pointer that was reached. Nothing if no beam is fit to be spoken. */
  async sentence(cache: KvCache, plan: Pointer[], penalty: BeamPenalty): Promise<string[] | undefined> {
    const sequences = new Sequences(cache);
    const best = async (breadth: Breadth): Promise<string[] | undefined> =>
      (await this.search(sequences, plan, penalty, breadth)).find((pieces) => penalty.allows(pieces, plan));
    return (await best(NARROW)) ?? best(WIDE);
  }

  /** Best first. */
  async search(sequences: Sequences, plan: Pointer[], penalty: BeamPenalty, breadth: Breadth): Promise<string[][]> {
    const opening = [...this.rows.prompt(), ...this.rows.pointAt(plan[0], plan.length)];
    const sequence = sequences.root.followedBy("opening", opening);
    let live: Beam[] = [{ pieces: [[]], logProbability: 0, score: 0, steps: 0, sequence }];
    const finished: Beam[] = [];
    while (live.length) {
      const steps = await sequences.predict(
        live.map(({ sequence }) => sequence!),
        live.map((beam) => this.guessAfter(beam, plan)),
      );
      const candidates = live.flatMap((beam, index) => this.continuations(beam, steps[index].logits, plan, penalty));
      const best = candidates
        .sort((a, b) => b.score - a.score)
        .slice(0, breadth.width - finished.length)
        .filter(({ score }) => score >= candidates[0].score - breadth.margin);
      finished.push(...best.filter(({ sequence }) => !sequence));
      const fit = finished.filter(({ pieces }) => penalty.allows(this.textsOf(pieces), plan));
      live = best.filter(
        (beam) => beam.sequence && fit.every((own) => meritOf(own) <= meritOf(beam, breadth.stepsToCatchUp)),
      );
    }
    return sortBy(finished, [(beam) => -meritOf(beam)]).map(({ pieces }) => this.textsOf(pieces));
  }

  /** One noun phrase for each pointer, all decoded at once. */
  async phrases(cache: KvCache, pointers: Pointer[]): Promise<string[]> {
    const sequences = new Sequences(cache);
    const prompt = sequences.root.followedBy("prompt", this.rows.prompt());
    const beams = pointers.map((pointer, index) => ({
      pointer,
      said: [] as number[],
      sequence: prompt.followedBy(index, this.rows.pointAt(pointer, LONE_PHRASE)),
    }));
    for (let live = beams; live.length;) {
      const steps = await sequences.predict(live.map(({ sequence }) => sequence));
      live = live.filter((beam, index) => {
        const id = this.nextInPhrase(this.options(steps[index].logits, beam.said), beam.said, beam.pointer);
        if (id === this.rows.end || beam.said.length >= MAX_PHRASE_TOKENS) return false;
        beam.said.push(id);
        beam.sequence = this.withWord(beam.sequence, id, LONE_PHRASE);
        return true;
      });
    }
    return beams.map(({ said }) => this.rows.tokenizer.decode(said));
  }

  private guessAfter({ pieces, sequence }: Beam, plan: Pointer[]): Sequence {
    const index = pieces.length - 1;
    const { ids, endsLabel } = guessedTokens(pieces[index], plan[index], !index, this.rows.tokenizer);
    const guess = ids.reduce((before, id) => this.withWord(before, id, plan.length - index), sequence!);
    return endsLabel && plan[index + 1] ? this.withPointer(guess, plan, index + 1) : guess;
  }

  private withWord(sequence: Sequence, id: number, remaining: Remaining): Sequence {
    return sequence.followedBy(id, [this.rows.word(id, remaining)]);
  }

  private withPointer(sequence: Sequence, plan: Pointer[], index: number): Sequence {
    return sequence.followedBy(`pointer ${index}`, this.rows.pointAt(plan[index], plan.length - index));
  }

  /** Where the decoder hesitates over an adjective, the phrase goes straight to its noun. */
  private nextInPhrase(options: TokenProbability[], said: number[], { label = "" }: Pointer): number {
    const { tokenizer } = this.rows;
    const [best] = options;
    const stem = ` ${label.slice(0, STEM_LETTERS)}`;
    const settled = best.id === this.rows.end || tokenizer.decode(said).includes(stem);
    if (settled || best.probability >= SURE_OF_WORD) return best.id;
    const isPlain = ({ id }: TokenProbability): boolean =>
      isArticle(tokenizer.decode([id])) || tokenizer.decode([id]).startsWith(stem);
    return (options.find(isPlain) ?? best).id;
  }

  private continuations(beam: Beam, logits: Float32Array, plan: Pointer[], penalty: BeamPenalty): Beam[] {
    const [earlier, piece] = [beam.pieces.slice(0, -1), beam.pieces.at(-1)!];
    const remaining = plan.length - earlier.length;
    // A piece that runs on is lost in a loop.
    if (piece.length >= MAX_PIECE_TOKENS) return [];
    const options = this.options(logits, piece);
    const likely = options.slice(0, BRANCHES).filter((o) => o.probability >= options[0].probability * HOPELESS);
    return likely.flatMap(({ id, probability }) => {
      const logProbability = beam.logProbability + Math.log(probability);
      const then = (pieces: number[][], sequence?: Sequence): Beam => {
        const score = logProbability - penalty.of(this.textsOf(pieces), plan, !sequence);
        return { pieces, logProbability, score, steps: beam.steps + 1, sequence };
      };
      if (id !== this.rows.end) return then([...earlier, [...piece, id]], this.withWord(beam.sequence!, id, remaining));
      // The pointer passes over regions that are named already. Stopping short is allowed, with a penalty.
      const said = this.textsOf(beam.pieces).join("");
      const next = plan.findIndex((pointer, index) => index > earlier.length && !penalty.names(said, pointer));
      const stopped = then(beam.pieces);
      if (next < 0) return stopped;
      const passed = range(earlier.length, next).map(() => []);
      return [stopped, then([...beam.pieces, ...passed], this.withPointer(beam.sequence!, plan, next))];
    });
  }

  /**
   * What may come next, likeliest first. NEXT and the full stop are one choice, as the plan decides which applies:
   * an early end becomes NEXT. A colour must stand out from the other colours, or it goes unsaid.
   */
  private options(logits: Float32Array, piece: number[]): TokenProbability[] {
    const { next, end, tokenizer } = this.rows;
    const all = nextTokens(logits).slice(0, 40);
    const mass = (wanted: (id: number) => boolean): number => sumBy(all, (o) => (wanted(o.id) ? o.probability : 0));
    const text = tokenizer.decode(piece);
    const closes = (id: number): boolean => id === next || id === end;
    const colourBar = text.endsWith(" and") ? 0 : SEARCH.colourShare * mass((id) => this.isColour(id));
    const words = all.filter(({ id, probability }) => !closes(id) && !(this.isColour(id) && probability < colourBar));
    const closing = { id: end, probability: Math.max(mass(closes), 1e-6) };
    const mayClose = piece.length && !endsMidPhrase(text);
    return [...words, ...(mayClose || !words.length ? [closing] : [])].sort((a, b) => b.probability - a.probability);
  }

  private isColour(id: number): boolean {
    if (!this.colours.has(id)) this.colours.set(id, isColour(this.rows.tokenizer.decode([id])));
    return this.colours.get(id)!;
  }

  private textsOf(pieces: number[][]): string[] {
    return pieces.map((ids) => this.rows.tokenizer.decode(ids));
  }
}
