import * as fc from "fast-check";
import { expect, test } from "vitest";
import words from "../../models/lexicon.json";
import known from "../../models/vocabulary.json";
import { Lexicon } from "../../src/english/lexicon.ts";
import { vocabularyOf } from "../../src/english/vocabulary.ts";
import { suggestWord } from "../../src/learning/words/suggest.ts";
import "./arbitraries.ts";

const english = { lexicon: new Lexicon(words), vocabulary: vocabularyOf(known) };
const CAT = "A cat on a couch.";
const TRAIN = "A red train at a station.";

test.each([
  [CAT, "Miso asleep on the sofa", "Miso", "cat"],
  [CAT, "Oreo on a laptop.", "Oreo", "cat"],
  [CAT, "miso on the couch", "miso", "cat"],
  [CAT, "Luna naps on the bed in Berlin.", "Luna", "cat"],
  [CAT, "Paris sleeping on the sofa", "Paris", "cat"],
  [CAT, "A photo of Miso on a couch.", "Miso", "cat"],
  [CAT, "This is Miso.", "Miso", "cat"],
  [CAT, "My cat Mister Socks on a sofa", "Mister Socks", "cat"],
  [CAT, "A cat named Tuesday on a couch.", "Tuesday", "cat"],
  [CAT, "Miso the cat on a couch.", "Miso", "cat"],
  [CAT, "Miso, our black cat, on a couch.", "Miso", "cat"],
  [CAT, "A black cat, Miso, on a couch.", "Miso", "cat"],
  [CAT, "A cat that looks like Miso on a couch.", "Miso", "cat"],
  [CAT, "Miso NAPPING ON THE SOFA", "Miso", "cat"],
  ["A person holding a dog.", "A person holding Rufus.", "Rufus", "dog"],
  ["A laptop next to a cat.", "Miso lying by my laptop.", "Miso", "cat"],
  ["A person on a beach.", "Anna on a beach.", "Anna", "person"],
])("%s → %s teaches the name %s", (original, caption, text, subject) => {
  expect(suggestWord({ original, caption }, english)).toEqual({ text, isName: true, subject });
});

test.each([
  [CAT, "A cat on a zorvan", "zorvan", "couch"],
  [CAT, "A fox asleep in the garden", "fox", "cat"],
  ["A horse in a field.", "A brathy standing in a field.", "brathy", "horse"],
  ["Two buses on a street.", "Two red zorvans parked on a street.", "zorvan", "bus"],
  ["A person on a horse.", "A man in a hat riding a brathy.", "brathy", "horse"],
  ["A person on a horse.", "A brathy with its rider.", "brathy", "horse"],
  ["A bowl of food.", "A bowl of bibimbap.", "bibimbap", "food"],
  ["A dog on the grass.", "A Xoloitzcuintle on the grass.", "Xoloitzcuintle", "dog"],
  ["A red parking meter.", "A red pillar box.", "pillar box", "parking meter"],
  ["Unsure what this shows.", "A theremin on a table.", "theremin", undefined],
])("%s → %s teaches the kind %s", (original, caption, text, subject) => {
  expect(suggestWord({ original, caption }, english)).toEqual({ text, isName: false, subject });
});

test.each([
  [TRAIN, "A red train at the station in Berlin."],
  [TRAIN, "Berlin Hauptbahnhof at night."],
  [TRAIN, "A red Deutsche Bahn train at a station."],
  [TRAIN, "The Eurostar at a station."],
  [TRAIN, "A red train at Paddington."],
  [TRAIN, "A red train at a tesco."],
  ["A car on a street.", "A tesla on a street."],
  ["A phone on a desk.", "An iPhone on a desk."],
  ["Two zebras in a field.", "Zebras grazing on the grass at London Zoo."],
  ["A zebra in a field.", "Serengeti at dawn."],
  ["A zebra in a field.", "Whipsnade zebras in a field."],
  ["A person in a field.", "Glastonbury in the rain."],
  [CAT, "Christmas on the couch."],
  [CAT, "Yesterday the cat on a couch."],
  [CAT, "A cat on a couch, Tromsø."],
  [CAT, "Tromsø, on a couch."],
  [CAT, "A cat lounging on a couch"],
  ["A person with a cake.", "A girl at her quinceañera."],
  ["A person on a stage.", "A theremist on a stage."],
  ["A person with a phone.", "A man with a sly smile."],
  ["A person on a couch.", "A man on a rec room floor."],
  [CAT, "Laundry on a couch."],
  [CAT, "Asleep on a couch."],
  [CAT, "A cat on a laptop."],
  [CAT, "An animal on a couch."],
  [CAT, "A Cat Sleeping On The Couch"],
  [CAT, "Eine Katze schläft auf dem Sofa."],
  [CAT, "बिल्ली सोफ़े पर सो रही है।"],
  [`${CAT} Also visible: a pillow.`, `${CAT} Also visible: a pillow.`],
])("%s → %s applies to its picture only", (original, caption) => {
  expect(suggestWord({ original, caption }, english)).toBeUndefined();
});

test.each([
  ["Miso", CAT, "Miso", true],
  ["miso", CAT, "miso", true],
  ["ミソ", CAT, "ミソ", true],
  ["grandma", CAT, "grandma", true],
  ["Pepper", "Pepper on a couch.", "Pepper", true],
  ["Fox", CAT, "fox", false],
  ["a zorvan", CAT, "zorvan", false],
  ["zorvan", "A red zorvan.", "zorvan", false],
])("the label %s, with “%s”, teaches %s", (label, caption, text, isName) => {
  expect(suggestWord({ original: CAT, caption, label }, english)).toEqual({ text, isName });
});

test("adding to our text where or when it was teaches nothing, whatever the word", () => {
  const name = fc.stringMatching(/^[A-Z][a-z]{2,9}( [A-Z][a-z]{2,9})?$/);
  const original = fc.constantFrom(CAT, TRAIN, "A person with a dog.", "Two zebras.");
  fc.assert(
    fc.property(original, fc.constantFrom("in", "at", "on", "from", "during"), name, (original, link, name) => {
      for (const caption of [`${original.slice(0, -1)} ${link} ${name}.`, `${name}: ${original}`])
        expect(suggestWord({ original, caption }, english)).toBeUndefined();
    }),
  );
});
