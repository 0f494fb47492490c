import { expect, test } from "vitest";
import words from "../../models/lexicon.json";
import { Lexicon } from "../../src/english/lexicon.ts";
import { answer } from "../../src/pipeline/questions.ts";

const seen = { cat: 0.95, dog: 0.1 };
const evidence = (completion) => ({
  ask: async () => completion,
  tokenizer: { decode: ([id]) => [" Yes", " No"][id] },
  lexicon: new Lexicon(words),
  presence: new Map(words.detectable.map((label) => [label, seen[label] ?? 0])),
});

test.each([
  ["Is there a cat?", 0.9, { text: "Yes." }],
  ["Is there a dog?", 0.1, { text: "No." }],
  ["Is there a dog?", 0.9, { unsure: "notDetected" }],
  ["Is there a cat?", 0.1, { unsure: "contradicted" }],
  ["Is it sunny?", 0.6, { unsure: "lowProbability" }],
])("%s, where the decoder gives yes %f: %j", async (question, yes, expected) => {
  const openings = [yes, 1 - yes].map((probability, id) => ({ id, probability }));
  expect(await answer(question, evidence({ openings }))).toEqual(expected);
});

test.each([
  ["Who holds the cat?", "A woman", 0.9, true, { text: "A woman." }],
  ["Is the cat red or blue?", "Red", 0.9, true, { text: "Red." }],
  ["What colour is the bus?", "Red", 0.9, true, { unsure: "notDetected" }],
  ["Where is it?", "Paris", 0.2, true, { unsure: "lowProbability" }],
  ["Where is it?", "In a in a", 0.9, false, { unsure: "lowProbability" }],
])("%s, where the decoder says %s at %f", async (question, text, probability, complete, expected) => {
  expect(await answer(question, evidence({ text, complete, tokens: [{ text, probability }] }))).toEqual(expected);
});
