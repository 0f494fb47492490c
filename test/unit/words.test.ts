import { expect, test } from "vitest";
import words from "../../models/lexicon.json";
import { classify } from "../../src/content/names.ts";
import { withoutGender } from "../../src/english/gender.ts";
import { sentence, withFittingArticle, withoutArticle, withoutQuotation } from "../../src/english/grammar.ts";
import { Lexicon } from "../../src/english/lexicon.ts";
import { nounPhrase } from "../../src/english/noun-phrases.ts";
import { namesSeveral } from "../../src/english/plurals.ts";
import "./arbitraries.ts";

const lexicon = new Lexicon(words);

test.each(
  Object.entries({
    placeholder: [
      "Image",
      "图片",
      "Изображение",
      "이미지",
      "صورة",
      "Image 2 of 4",
      "Keine Fotobeschreibung verfügbar.",
      "No hay ninguna descripción de la foto disponible.",
      "埋め込み動画",
      "PXL_20260101_1200",
      "image.png",
      "Screenshot 2026-03-01 at 09.15.png",
      "signal-2026-03-01-091500",
      "471234567_122093456789_n",
      "3f2a9c1e-77b0-4c55-9d1a-0e8b6a2f4c31",
      "https://a.example/b",
    ],
    action: ["Open picture", "Voir l'image", "Resmi görüntüle", "Abrir imagen"],
    weak: [
      "May be a doodle of text",
      "Photo by Kim on May 1, 2026.",
      "Peut être une image de chat",
      "my dog at home.jpg",
      "grandma-on-the-beach.jpg",
      ...["Expand here", "Visa", "Zoom", "Photo 1945", "020 7946 0958", "1914–1918", "GxT3k9aWcAA1b2c"],
    ],
    authored: [
      "Bob",
      "猫",
      "No",
      "1984",
      "Image of my first loaf",
      "Open sea",
      "🎉",
      "A view",
      "写真の猫",
      "Photo of Al",
      ...["Photo 1945 of my grandfather in uniform", "Signal 100 at the junction", "Signal 100", "Boeing-737-800-MAX"],
      "AI: a brain made of wires",
    ],
  }).flatMap(([kind, names]) => names.map((name) => [name, kind])),
)("%s is %s", (name, kind) => expect(classify(name)).toBe(kind));

test.each([
  ["A man and a woman with her dog.", "Two people with their dog."],
  ["Two girls and a female tennis player.", "Two children and a tennis player."],
  ["Woman holding his mother's manual.", "Person holding their parent's manual."],
])("%s loses its genders", (text, neutral) => expect(withoutGender(text)).toBe(neutral));

test("a caption does not guess at what a sign says", () => {
  expect(withoutQuotation("A sign that says open on a door")).toBe("A sign");
  expect(withoutQuotation("Some boxes that are labeled as")).toBe("Some boxes");
  expect(withoutQuotation("A child reads a book")).toBe("A child reads a book");
});

test.each([
  ["a green grass", "green grass"],
  ["a body of water", "a body of water"],
  ["a red and black pants", "red and black pants"],
  ["a pair of shoes", "a pair of shoes"],
  ["a white bus", "a white bus"],
  ["a sky", "the sky"],
  ["a blue sky", "a blue sky"],
  ["a water bottle", "a water bottle"],
])("%s is listed as %s", (phrase, fitted) => expect(withFittingArticle(phrase)).toBe(fitted));

test.each([
  ["A wooden drumsticks on a drum", "wooden drumsticks on a drum"],
  ["A pair of drumsticks", "A pair of drumsticks"],
])("%s loses any article before its plural", (text, fitted) => {
  expect(withoutArticle(text, { start: text.indexOf("drumsticks") })).toBe(fitted);
});

test("a sentence does not end in mid-air", () => {
  expect(sentence(" a orange cat sitting on the")).toBe("An orange cat sitting.");
});

test.each([
  ["A couple of giraffes near a train station", ["giraffe", "train station"]],
  ["A man skis past a hot dog", ["person", "hot dog"]],
  ["An orange cat on a sofa", ["cat", "couch"]],
])("%s names %j", (text, labels) => expect(lexicon.mentions(text).map(({ label }) => label)).toEqual(labels));

test.each([
  ["A man and a child", "person", true],
  ["A crowd on a street", "person", true],
  ["A woman with two dogs", "person", false],
  ["A herd of white sheep", "sheep", true],
  ["A sheep in a field", "sheep", false],
])("%s speaks of more than one %s: %s", (text, label, several) => {
  expect(namesSeveral(text, lexicon.mentions(text), label)).toBe(several);
});

test.each([
  ["A man wearing a black and white jacket", "jacket", "a black and white jacket"],
  ["A man in a navy blue shirt", "shirt", "a navy blue shirt"],
  ["Animals in the snow near trees", "tree", "trees"],
])("in %s, the %s is %s", (text, label, phrase) => expect(nounPhrase(text, lexicon.find(text, label))).toBe(phrase));
