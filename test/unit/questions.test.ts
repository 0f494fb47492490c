import { expect, test } from "vitest";
import words from "../../models/lexicon.json";
import { Lexicon } from "../../src/english/lexicon.ts";
import { definiteNouns, nounPhrases } from "../../src/english/noun-phrases.ts";
import { asksForDescription, asksForText, completed, isThere, withoutCourtesy } from "../../src/english/questions.ts";
import { answer } from "../../src/pipeline/questions/answer.ts";

const lexicon = new Lexicon(words);
const seen = { cat: 0.95, dog: 0.1, person: 0.9 };
/** A model that gives `yes` to every closed question, and `texts` to one wording after another. */
const evidence = ({ yes = 0, texts = [], probability = 0.9, complete = true, count, printed = "" }) => ({
  look: {
    chancesOfYes: async (questions) => questions.map(() => yes),
    count: async () => count,
    say: async () => {
      const text = texts.length > 1 ? texts.shift() : texts[0];
      return { text, complete, tokens: [{ text, probability }] };
    },
  },
  lexicon,
  presence: new Map(words.detectable.map((label) => [label, seen[label] ?? 0])),
  printed,
});

test.each([
  ["Is there a cat?", { yes: 0.9 }, { text: "Yes." }],
  ["Is there a dog?", { yes: 0.1 }, { text: "No." }],
  ["Is there a dog?", { yes: 0.9 }, { unsure: "notDetected" }],
  ["Is there a cat?", { yes: 0.1 }, { unsure: "contradicted" }],
  ["Is the cat black?", { yes: 0.1 }, { text: "No." }],
  ["Is there a cat on the roof?", { yes: 0.1 }, { text: "No." }],
  ["Is it sunny?", { yes: 0.6 }, { unsure: "lowProbability" }],
  ["Is this Angela Merkel?", { yes: 0.99 }, { unsure: "identity" }],
  ["Is the cat red or blue?", { texts: ["Red"] }, { text: "Red." }],
  ["What colour is the bus?", { texts: ["Red"] }, { unsure: "notDetected" }],
  ["Where is it?", { texts: ["Paris"], probability: 0.2 }, { unsure: "lowProbability" }],
  ["Where is it?", { texts: ["In a in a"], complete: false }, { unsure: "lowProbability" }],
  ["Where is it?", { texts: ["Museum", "It is a station"], probability: 0.5 }, { unsure: "lowProbability" }],
  ["Where is it?", { texts: ["Station", "It is a station"], probability: 0.5 }, { text: "Station." }],
  ["Who is this?", { texts: ["Angela Merkel"] }, { unsure: "identity" }],
  ["What is this?", { texts: ["A portrait of Angela Merkel"] }, { unsure: "identity" }],
  ["Who wrote it?", { texts: ["Jane Austen"], printed: "Emma\nJANE AUSTEN" }, { text: "Jane Austen." }],
  ["How much is it?", { texts: ["$2.75"], printed: "Tea $2.75" }, { text: "$2.75." }],
  ["How much is it?", { texts: ["$2.75"], printed: "Tea $2, cake $75" }, { unsure: "notPrinted" }],
  ["What does it say there?", { texts: ["Open"], printed: "Closed" }, { unsure: "notPrinted" }],
  ["How many cats are there?", { count: 2 }, { text: "2." }],
  ["How many dogs are there?", { count: 2 }, { unsure: "contradicted" }],
  ["How many cats are there?", { texts: ["14"] }, { unsure: "lowProbability" }],
])("%s, where the model gives %j", async (question, model, expected) => {
  expect(await answer(question, evidence(model))).toEqual(expected);
});

test.each(["Women", "Spider-Man", "Vitamin A", "On"])("the answer “%s” is passed on unchanged", async (text) => {
  expect(await answer("What is it?", evidence({ texts: [text] }))).toEqual({ text: `${text}.` });
});

test("a question about a thing that was just denied is declined", async () => {
  const after = (reply) =>
    answer("What colour is it?", evidence({ texts: ["Brown"] }), { question: "Is there a dog?", answer: reply });
  expect([await after("No."), await after("Yes.")]).toEqual([{ unsure: "notDetected" }, { text: "Brown." }]);
});

test.each([
  ["And the cat?", "What colour is the dog?", "What colour is the cat?"],
  ["What about the child?", "What is the man wearing?", "What is the child wearing?"],
  ["and a bird", "Is there a dog?", "Is there a bird?"],
  ["And cats?", "How many dogs are there?", "How many cats are there?"],
  ["And Japan?", "What is the value of Brazil?", "What is the value of Japan?"],
  ["And what is on the table?", "Is there a dog?", "And what is on the table?"],
  ["And the cat?", "", "And the cat?"],
])("“%s” after “%s”", (question, earlier, whole) => {
  expect(completed(question, earlier)).toBe(whole);
});

test.each([
  ["Could you please describe this picture?", true, false],
  ["tell me more", true, false],
  ["Read it, please.", false, true],
  ["What does it say?", false, true],
  ["What does the red sign say?", false, false],
  ["Can you tell me what colour it is?", false, false],
])("“%s” asks for a description: %s; for the text: %s", (asked, ...expected) => {
  const question = withoutCourtesy(asked);
  expect([asksForDescription(question), asksForText(question)]).toEqual(expected);
});

test("a question's premises, and a sentence's claims, are its noun phrases", () => {
  expect(definiteNouns("What colour is the dog's hat?").map((noun) => isThere(`the ${noun}`))).toEqual([
    "Is there a dog in the image?",
    "Is there a hat in the image?",
  ]);
  const text = "A book with a pink, red, and yellow cover lies on a snowy slope";
  expect(nounPhrases(text, lexicon.nounsIn(text)).map(({ start, end }) => text.slice(start, end))).toEqual([
    "A book",
    "a pink, red, and yellow cover",
    "a snowy slope",
  ]);
});
