/** Asks the stock model, with no adapter, about a close look at a picture. */
import { meanBy } from "es-toolkit";
import type { Floats } from "../../onnx/tensor.ts";
import { nextTokens, type Language, type TokenProbability } from "../smolvlm/model.ts";

export interface Token {
  text: string;
  probability: number;
}

/** The geometric mean of the probabilities. */
export const certaintyOf = (pieces: Token[]): number =>
  Math.exp(meanBy(pieces, ({ probability }) => Math.log(probability)));

export interface Answer {
  text: string;
  /** One for each token. */
  pieces: Token[];
  /** What the first token could have been. */
  openings: TokenProbability[];
  /** False when the answer ran into the token limit or a loop. */
  complete: boolean;
}

export interface Query {
  question: string;
  /** Words put in the model's mouth. They are not part of the answer. */
  opening?: string;
  maxTokens: number;
  /** The answer ends where this matches. */
  stop?: RegExp;
  /** Where the model would stop, it goes on instead if a next token is this likely. */
  persistence?: number;
}

/** A stretch of text said four times running. */
const LOOP = /(.{3,60}?)\1{3}$/s;

export async function generate(language: Language, image: Floats, query: Query): Promise<Answer> {
  const { tokens } = language;
  const [endOfAnswer] = tokens.ofPrompt("<end_of_utterance>");
  const context = await language.about(image);
  let after = context.start;
  let feed = [
    ...tokens.ofPrompt("<fake_token_around_image>"),
    ...tokens.of(query.question),
    ...tokens.ofPrompt(`<end_of_utterance>\nAssistant:${query.opening ?? ""}`),
  ];
  const said: number[] = [];
  const pieces: Token[] = [];
  let openings: TokenProbability[] = [];
  for (;;) {
    const [{ path, logits }] = await context.extend([{ after, rows: language.plainRows(feed) }]);
    const options = nextTokens(logits);
    if (!said.length) openings = options;
    const stops = (choice: TokenProbability): boolean => Boolean(query.stop?.test(tokens.text([...said, choice.id])));
    const other =
      query.persistence && stops(options[0]) ? options.slice(0, 8).find((choice) => !stops(choice)) : undefined;
    const { id, probability } = other && other.probability >= query.persistence! ? other : options[0];
    pieces.push({ text: id === endOfAnswer ? "" : tokens.text([id]), probability });
    const text = tokens.text(id === endOfAnswer ? said : [...said, id]);
    const stop = query.stop?.exec(text);
    const complete = id === endOfAnswer || Boolean(stop);
    if (complete || LOOP.test(text) || said.push(id) >= query.maxTokens) {
      return { text: text.slice(0, stop?.index).replace(LOOP, "$1").trim(), pieces, openings, complete };
    }
    [after, feed] = [path, [id]];
  }
}
