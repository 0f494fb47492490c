/** Judges the text that a page gives a picture. */
import { ACTION_WORDS, AUTOMATIC_TEXT, FILLER_WORDS, PICTURE_WORDS } from "./placeholder-words.ts";

/**
 * placeholder: says nothing ("Image", a file name). action: says only what a button does ("Open picture").
 * weak: a site's automatic text. authored: anything else, which we leave alone.
 */
export type NameKind = "empty" | "placeholder" | "action" | "weak" | "authored";

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}]/u;

function anyOf(list: string): RegExp {
  const words = list
    .trim()
    .split(/\s+/)
    .sort((a, b) => b.length - a.length);
  const [joined, spaced] = [true, false].map((wanted) =>
    words.filter((word) => UNSPACED.test(word) === wanted).join("|"),
  );
  return new RegExp(`${joined}|(?<![\\p{L}\\p{M}])(?:${spaced})(?![\\p{L}\\p{M}])`, "gu");
}

const [PICTURES, ACTIONS, FILLERS] = [PICTURE_WORDS, ACTION_WORDS, FILLER_WORDS].map(anyOf);
const FILE_NAME = /\.(jpe?g|jfif|png|gif|webp|avif|hei[cf]|bmp|svg|tiff?|mp4)([?:]\S*)?$/i;
const MACHINE_MADE = [
  /^(https?:\/\/|data:|blob:|\/\w+\/)\S+$/i,
  /^(img|dsc[nf]?|pxl|dcim|gopr|dji|mvimg|fb_img|received|signal|whatsapp image|screen ?shot|photo)[-_ ]?\d{3}[\d\W_a-z]{0,30}$/i,
  /^(?=.*\d.*\d.*\d)[\w-]{14,}$/,
  /^[\d\p{P}\s]{6,}$|^[\p{P}\s]+$/u,
];

export function classify(text: string): NameKind {
  const name = text.trim().normalize();
  if (!name) return "empty";
  // A file's name may be the only thing that its author wrote about it.
  if (FILE_NAME.test(name))
    return /^\p{L}+( \p{L}+){2,}/u.test(name) && !/^screen/i.test(name) ? "weak" : "placeholder";
  if (MACHINE_MADE.some((pattern) => pattern.test(name))) return "placeholder";
  const lower = name.toLowerCase();
  const withoutNouns = lower.replace(PICTURES, " ");
  const withoutActions = withoutNouns.replace(ACTIONS, " ");
  const nothingElse = !/[\p{L}\p{Extended_Pictographic}]/u.test(withoutActions.replace(FILLERS, " "));
  if (nothingElse && withoutActions !== withoutNouns) return /^(an?|the) /.test(lower) ? "authored" : "action";
  if (nothingElse && withoutNouns !== lower) return "placeholder";
  return AUTOMATIC_TEXT.some((pattern) => pattern.test(name)) ? "weak" : "authored";
}
