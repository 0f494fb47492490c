/** Judges the text that a page gives a picture. */
import { ACTION_WORDS, AUTOMATIC_TEXT, FILLER_WORDS, PICTURE_WORDS } from "./placeholder-words.ts";

/**
 * placeholder: says nothing ("Image", a file name). action: says only what a button does ("Open picture").
 * weak: automatic text, or text that may or may not mean something, which we keep and add to. authored: anything else, which we leave alone.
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
/** Only what no person would write. */
const MACHINE_MADE = [
  /^(https?:\/\/|data:|blob:|\/\w+\/)\S+$/i,
  // A camera's counter, an app's time stamp, a hash, or a row of long numbers.
  /^(img|dsc[nf]?|pxl|dcim|gopr|dji|mvimg|fb_img)[-_ ]?\d{3}[\w.()~-]*$/i,
  /^(received|signal|whatsapp image|screen ?shot|photo|image)[-_ ]?(?=(\D*\d){8})([\d\W_]|at|[ap]m)+$/i,
  /^(?=.*\d)(?=.*[a-f])[\da-f-]{20,}$|^\d{6,}(_\d{6,})+(_[a-z])?$/i,
  /^[\p{P}\s]+$/u,
];
/** A code or a number, which may be an upload's id and may be a telephone number. */
const CODE = /^[\d\p{P}\s]{6,}$|^(?=(.*\d){3})\w{14,}$/u;

export function classify(text: string): NameKind {
  const name = text.trim().normalize();
  if (!name) return "empty";
  if (MACHINE_MADE.some((pattern) => pattern.test(name))) return "placeholder";
  if (FILE_NAME.test(name)) {
    // A file's name may be the only thing that its author wrote about it.
    const stem = name.replace(FILE_NAME, "");
    const words =
      stem
        .toLowerCase()
        .replace(PICTURES, " ")
        .match(/(?<![\p{L}\d])\p{L}{3,}(?![\p{L}\d])/gu) ?? [];
    return words.length > 1 && classify(stem) !== "placeholder" ? "weak" : "placeholder";
  }
  if (CODE.test(name)) return "weak";
  const lower = name.toLowerCase();
  const withoutNouns = lower.replace(PICTURES, " ");
  const withoutActions = withoutNouns.replace(ACTIONS, " ");
  const [hasNoun, hasAction] = [withoutNouns !== lower, withoutActions !== withoutNouns];
  if (/[\p{L}\p{Extended_Pictographic}]/u.test(withoutActions.replace(FILLERS, " ")) || !(hasNoun || hasAction))
    return AUTOMATIC_TEXT.some((pattern) => pattern.test(name)) ? "weak" : "authored";
  if (hasAction && /^(an?|the) /.test(lower)) return "authored";
  // Alone, "Zoom" or "Visa" may be a name. And a long number is no count of pictures.
  if (!hasNoun || /\d{3}/.test(name)) return "weak";
  return hasAction ? "action" : "placeholder";
}

/** "Photo: Example Agency" says nothing of what it shows. */
export const isCredit = (text: string): boolean =>
  /^©/.test(text) || classify(/^[^:]*(?=:)/.exec(text)?.[0] ?? "") === "placeholder";
