/** Stage 5: a beam search that follows the region pointer. */
import { range, sortBy, sumBy } from "es-toolkit";
import { endsMidPhrase } from "../../english/grammar.ts";
import { isArticle, isColour } from "../../english/words.ts";
import type { KvCache } from "../../models/base/kv-cache.ts";
import { nextTokens, type TokenProbability } from "../../models/base/logits.ts";
import type { Row, RowPath } from "../../models/base/rows.ts";
import type { BeamPenalty } from "./penalties.ts";
import { LONE_PHRASE, type Pointer, type PointerRows } from "./pointer.ts";

const SEARCH = { width: 3, lengthPower: 1.2, colourShare: 0.6 };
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
  after: RowPath;
  /** What to feed the decoder next; nothing once the beam is finished. */
  rows: Row[];
}

export class BeamSearch {
  private readonly colours = new Map<number, boolean>();

  constructor(private readonly rows: PointerRows) {}

  /** The words for each pointer that was reached. Nothing if no beam is fit to be spoken. */
  async sentence(cache: KvCache, plan: Pointer[], penalty: BeamPenalty): Promise<string[] | undefined> {
    return (await this.search(cache, plan, penalty)).find((pieces) => penalty.allows(pieces, plan));
  }

  /** Best first. */
  async search(cache: KvCache, plan: Pointer[], penalty: BeamPenalty): Promise<string[][]> {
    const opening = [...this.rows.prompt(), ...this.rows.pointAt(plan[0], plan.length)];
    let live: Beam[] = [{ pieces: [[]], logProbability: 0, score: 0, steps: 0, after: cache.start, rows: opening }];
    const finished: Beam[] = [];
    while (live.length) {
      const steps = await cache.extend(live);
      const candidates = live.flatMap((beam, index) => this.continuations(beam, steps[index], plan, penalty));
      const best = candidates.sort((a, b) => b.score - a.score).slice(0, SEARCH.width - finished.length);
      finished.push(...best.filter(({ rows }) => !rows.length));
      live = best.filter(({ rows }) => rows.length);
    }
    const ranked = sortBy(finished, [({ score, steps }) => -score / steps ** SEARCH.lengthPower]);
    return ranked.map(({ pieces }) => this.textsOf(pieces));
  }

  /** One noun phrase for each pointer, all decoded at once. */
  async phrases(cache: KvCache, pointers: Pointer[]): Promise<string[]> {
    const [{ path: prompt }] = await cache.extend([{ after: cache.start, rows: this.rows.prompt() }]);
    const beams = pointers.map((pointer) => ({
      pointer,
      said: [] as number[],
      after: prompt,
      rows: this.rows.pointAt(pointer, LONE_PHRASE),
    }));
    for (let live = beams; live.length; live = live.filter(({ rows }) => rows.length)) {
      (await cache.extend(live)).forEach(({ path, logits }, index) => {
        const beam = live[index];
        const id = this.nextInPhrase(this.options(logits, beam.said), beam.said, beam.pointer);
        const ends = id === this.rows.end || beam.said.length >= MAX_PHRASE_TOKENS;
        if (!ends) beam.said.push(id);
        Object.assign(beam, { after: path, rows: ends ? [] : [this.rows.word(id, LONE_PHRASE)] });
      });
    }
    return beams.map(({ said }) => this.rows.tokenizer.decode(said));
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

  private continuations(
    beam: Beam,
    { path, logits }: { path: RowPath; logits: Float32Array },
    plan: Pointer[],
    penalty: BeamPenalty,
  ): Beam[] {
    const [earlier, piece] = [beam.pieces.slice(0, -1), beam.pieces.at(-1)!];
    const remaining = plan.length - earlier.length;
    // A piece that runs on is lost in a loop.
    if (piece.length >= MAX_PIECE_TOKENS) return [];
    const options = this.options(logits, piece);
    const likely = options.slice(0, BRANCHES).filter((o) => o.probability >= options[0].probability * HOPELESS);
    return likely.flatMap(({ id, probability }) => {
      const logProbability = beam.logProbability + Math.log(probability);
      const then = (pieces: number[][], rows: Row[]): Beam => {
        const score = logProbability - penalty.of(this.textsOf(pieces), plan, !rows.length);
        return { pieces, logProbability, score, steps: beam.steps + 1, after: path, rows };
      };
      if (id !== this.rows.end) return then([...earlier, [...piece, id]], [this.rows.word(id, remaining)]);
      // The pointer passes over regions that are named already. Stopping short is allowed, with a penalty.
      const said = this.textsOf(beam.pieces).join("");
      const next = plan.findIndex((pointer, index) => index > earlier.length && !penalty.names(said, pointer));
      const stopped = then(beam.pieces, []);
      if (next < 0) return stopped;
      const passed = range(earlier.length, next).map(() => []);
      return [stopped, then([...beam.pieces, ...passed], this.rows.pointAt(plan[next], plan.length - next))];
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
