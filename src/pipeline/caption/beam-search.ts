/** BenchPage 5: a beam search that follows the region pointer. */
import { range, sortBy, sumBy } from "es-toolkit";
import { endsMidPhrase, isColour } from "../../english/grammar.ts";
import type { Row, RowPath } from "../../models/base/rows.ts";
import { nextTokens, type KvCache, type TokenProbability } from "../../models/smolvlm/model.ts";
import type { BeamPenalty } from "./penalties.ts";
import { LONE_PHRASE, type Pointer, type PointerRows } from "./pointer.ts";

const SEARCH = { beams: 3, lengthPower: 1.2, colourShare: 0.6 };
const BRANCHES = 5;
const MAX_PIECE_TOKENS = 16;
const MAX_PHRASE_TOKENS = 8;
const SURE_OF_WORD = 0.3;
const STEM_LETTERS = 3;
const ARTICLE = /^ (?:an?|some)$/;
/** Alternatives this much less likely than a draft's best token are never worth a row of the decoder. */
const HOPELESS = 0.02;

export interface Hypothesis {
  /** The words for each pointer that was reached. */
  pieces: string[];
  /** The geometric mean of the tokens' probabilities. */
  certainty: number;
}

interface Beam {
  pieces: number[][];
  logProbability: number;
  /** The same, less what the judge holds against the words. */
  score: number;
  steps: number;
  after: RowPath;
  /** What to feed the decoder next; nothing once the draft is finished. */
  rows: Row[];
}

export class BeamSearch {
  private readonly colours = new Map<number, boolean>();

  constructor(private readonly rows: PointerRows) {}

  async sentence(context: KvCache, plan: Pointer[], judge: BeamPenalty): Promise<Hypothesis> {
    return (await this.drafts(context, plan, judge, SEARCH.beams))[0];
  }

  /** Best first. */
  async drafts(context: KvCache, plan: Pointer[], judge: BeamPenalty, beams: number): Promise<Hypothesis[]> {
    const opening = [...this.rows.prompt(), ...this.rows.pointAt(plan[0], plan.length)];
    let live: Beam[] = [{ pieces: [[]], logProbability: 0, score: 0, steps: 0, after: context.start, rows: opening }];
    const finished: Beam[] = [];
    while (live.length) {
      const steps = await context.extend(live);
      const candidates = live.flatMap((draft, index) => this.continuations(draft, steps[index], plan, judge));
      const best = candidates.sort((a, b) => b.score - a.score).slice(0, beams - finished.length);
      finished.push(...best.filter(({ rows }) => !rows.length));
      live = best.filter(({ rows }) => rows.length);
    }
    const ranked = sortBy(finished, [({ score, steps }) => -score / steps ** SEARCH.lengthPower]);
    return ranked.map((draft) => this.written(draft));
  }

  /** One noun phrase for each pointer, all decoded at once. */
  async phrases(context: KvCache, pointers: Pointer[]): Promise<string[]> {
    const [{ path: prompt }] = await context.extend([{ after: context.start, rows: this.rows.prompt() }]);
    const drafts = pointers.map((pointer) => ({
      pointer,
      said: [] as number[],
      after: prompt,
      rows: this.rows.pointAt(pointer, LONE_PHRASE),
    }));
    for (let live = drafts; live.length; live = live.filter(({ rows }) => rows.length)) {
      (await context.extend(live)).forEach(({ path, logits }, index) => {
        const draft = live[index];
        const id = this.nextInPhrase(this.options(logits, draft.said), draft.said, draft.pointer);
        const ends = id === this.rows.end || draft.said.length >= MAX_PHRASE_TOKENS;
        if (!ends) draft.said.push(id);
        Object.assign(draft, { after: path, rows: ends ? [] : [this.rows.word(id, LONE_PHRASE)] });
      });
    }
    return drafts.map(({ said }) => this.rows.tokens.text(said));
  }

  /** Where the decoder hesitates over an adjective, the phrase goes straight to its noun. */
  private nextInPhrase(options: TokenProbability[], said: number[], { label = "" }: Pointer): number {
    const { tokens } = this.rows;
    const [best] = options;
    const stem = ` ${label.slice(0, STEM_LETTERS)}`;
    const settled = best.id === this.rows.end || tokens.text(said).includes(stem);
    if (settled || best.probability >= SURE_OF_WORD) return best.id;
    const isPlain = ({ id }: TokenProbability): boolean => ARTICLE.test(tokens.text([id])) || tokens.text([id]).startsWith(stem);
    return (options.find(isPlain) ?? best).id;
  }

  private continuations(
    draft: Beam,
    { path, logits }: { path: RowPath; logits: Float32Array },
    plan: Pointer[],
    judge: BeamPenalty,
  ): Beam[] {
    const [earlier, piece] = [draft.pieces.slice(0, -1), draft.pieces.at(-1)!];
    const remaining = plan.length - earlier.length;
    const overlong = piece.length >= MAX_PIECE_TOKENS;
    const options = overlong ? [{ id: this.rows.end, probability: HOPELESS }] : this.options(logits, piece);
    const likely = options.slice(0, BRANCHES).filter((o) => o.probability >= options[0].probability * HOPELESS);
    return likely.flatMap(({ id, probability }) => {
      const logProbability = draft.logProbability + Math.log(probability);
      const then = (pieces: number[][], rows: Row[]): Beam => {
        const score = logProbability - judge.penalty(this.textsOf(pieces), plan, !rows.length);
        return { pieces, logProbability, score, steps: draft.steps + 1, after: path, rows };
      };
      if (id !== this.rows.end)
        return then([...earlier, [...piece, id]], [this.rows.word(id, remaining, plan[earlier.length])]);
      // The pointer passes over regions that are named already. Stopping short is allowed, at the judge's price.
      const said = this.textsOf(draft.pieces).join("");
      const next = plan.findIndex((pointer, index) => index > earlier.length && !judge.names(said, pointer));
      const stopped = then(draft.pieces, []);
      if (next < 0) return stopped;
      const passed = range(earlier.length, next).map(() => []);
      return [stopped, then([...draft.pieces, ...passed], this.rows.pointAt(plan[next], plan.length - next))];
    });
  }

  /**
   * What may come next, likeliest first. NEXT and the full stop are one choice, as the plan decides which applies:
   * an early end becomes NEXT. A colour must stand out from the other colours, or it goes unsaid.
   */
  private options(logits: Float32Array, piece: number[]): TokenProbability[] {
    const { next, end, tokens } = this.rows;
    const all = nextTokens(logits).slice(0, 40);
    const mass = (wanted: (id: number) => boolean): number => sumBy(all, (o) => (wanted(o.id) ? o.probability : 0));
    const text = tokens.text(piece);
    const closes = (id: number): boolean => id === next || id === end;
    const colourBar = text.endsWith(" and") ? 0 : SEARCH.colourShare * mass((id) => this.isColour(id));
    const words = all.filter(({ id, probability }) => !closes(id) && !(this.isColour(id) && probability < colourBar));
    const closing = { id: end, probability: Math.max(mass(closes), 1e-6) };
    const mayClose = piece.length && !endsMidPhrase(text);
    return [...words, ...(mayClose || !words.length ? [closing] : [])].sort((a, b) => b.probability - a.probability);
  }

  private isColour(id: number): boolean {
    if (!this.colours.has(id)) this.colours.set(id, isColour(this.rows.tokens.text([id])));
    return this.colours.get(id)!;
  }

  private textsOf(pieces: number[][]): string[] {
    return pieces.map((ids) => this.rows.tokens.text(ids));
  }

  private written({ pieces, logProbability, steps }: Beam): Hypothesis {
    return { pieces: this.textsOf(pieces), certainty: Math.exp(logProbability / steps) };
  }
}
