import { upperFirst } from "es-toolkit";

const NEUTRAL: [RegExp, string][] = [
  [/\b(?:wo)?man's\b/gi, "person's"],
  [
    /\b(?:man|woman|guy|lady|gentleman|businessman|businesswoman|(?<=\b(?:an?|young) )(?:fe)?male(?= (?:\w+ing|in|is|with|on)\b))\b/gi,
    "person",
  ],
  [/\b(?:men|women|guys|ladies|gentlemen|businessmen|males|females)\b/gi, "people"],
  [/\b(?:boy|girl|son|daughter)\b/gi, "child"],
  [/\b(?:boys|girls|sons|daughters)\b/gi, "children"],
  [/\b(?:mother|father|mom|dad)\b/gi, "parent"],
  [/\b(?:fe)?male /gi, ""],
  [/\bpolice(?:wo)?man\b/gi, "police officer"],
  [/\bs?he is\b/gi, "they are"],
  [/\bs?he has\b/gi, "they have"],
  [/\bs?he\b/gi, "the person"],
  [/\b(?:him|her)self\b/gi, "themselves"],
  [/\b(?:him|her(?=[.,]|$| (?:and|in|on|with|while)\b))\b/gi, "them"],
  [/\b(?:his|her)\b/gi, "their"],
  [/\ba person and (?:a )?person is\b/gi, "two people are"],
  [/\b(?:a )?person and (?:a )?person\b/gi, "two people"],
  [/\b(?:a )?child and (?:a )?child\b/gi, "two children"],
  [/\b(people|children) and \1\b/gi, "$1"],
];

/** We cannot know anyone's gender from a picture. */
export function withoutGender(text: string): string {
  return NEUTRAL.reduce(
    (result, [pattern, neutral]) =>
      result.replace(pattern, (match: string, group: string) => {
        const words = neutral.replace("$1", () => group);
        return /^\p{Lu}/u.test(match) ? upperFirst(words) : words;
      }),
    text,
  );
}
