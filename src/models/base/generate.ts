/** Greedy decoding of the base model's own answer, with no LoRA. */
import type { Floats } from "../../onnx/tensor.ts";
import { throwIfCancelled } from "../../shared/cancellation.ts";
import { nextTokens, type TokenProbability } from "./logits.ts";
import { rowsOf } from "./rows.ts";
import type { VisionLanguageModel } from "./vision-language.ts";
import type { Exchange } from "../../shared/description.ts";

export interface Token {
  text: string;
  probability: number;
}

/** The probability of the least likely token that is part of a word. */
export const weakestOf = (tokens: Token[]): number =>
  Math.min(...tokens.flatMap(({ text, probability }) => (/[\p{L}\p{N}]/u.test(text) ? probability : [])));

export interface Completion {
  text: string;
  tokens: Token[];
  /** False when the answer ran into the token limit or a loop. */
  complete: boolean;
}

export interface Query {
  question: string;
  /** Forced first words. They are not part of the answer. */
  opening?: string;
  earlier?: Exchange;
  maxTokens: number;
  /** The answer ends where this matches. */
  stop?: RegExp;
  /** Where the model would stop, it goes on instead if a next token is this likely. */
  persistence?: number;
}

/** A stretch of text said four times running. */
const LOOP = /(.{3,60}?)\1{3}$/s;

export async function generate(
  model: VisionLanguageModel,
  image: Floats,
  query: Query,
  signal?: AbortSignal,
): Promise<Completion> {
  const { tokenizer } = model;
  const [endOfAnswer] = tokenizer.encodeTemplate(model.spec.template.endOfAnswer);
  const cache = await model.continue(image);
  let [after, feed] = [cache.start, model.prompt(query.question, query.opening, query.earlier)];
  const said: number[] = [];
  const tokens: Token[] = [];
  for (;;) {
    await throwIfCancelled(signal);
    const [{ path, logits }] = await cache.extend([{ after, rows: rowsOf(tokenizer, feed) }]);
    const options = nextTokens(logits);
    const stops = ({ id }: TokenProbability): boolean => Boolean(query.stop?.test(tokenizer.decode([...said, id])));
    const other =
      query.persistence && stops(options[0]) ? options.slice(0, 8).find((option) => !stops(option)) : undefined;
    const { id, probability } = other && other.probability >= query.persistence! ? other : options[0];
    tokens.push({ text: id === endOfAnswer ? "" : tokenizer.decode([id]), probability });
    const text = tokenizer.decode(id === endOfAnswer ? said : [...said, id]);
    const stop = query.stop?.exec(text);
    const complete = id === endOfAnswer || Boolean(stop);
    if (complete || LOOP.test(text) || said.push(id) >= query.maxTokens) {
      return { text: text.slice(0, stop?.index).replace(LOOP, "$1").trim(), tokens, complete };
    }
    [after, feed] = [path, [id]];
  }
}
