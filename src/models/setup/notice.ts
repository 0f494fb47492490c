/** What setting up tells the user, as data that the pages and the command line put into the same words. */
import { fixedPhrase, type PhraseKey } from "../../english/phrases.ts";
import { codeOf } from "../../shared/failure.ts";

/** A message's key in _locales, and its values. */
export type Notice = [PhraseKey, ...(string | number | Notice)[]];
export type Report = (notice: Notice) => void;

export const wordsOf = ([key, ...values]: Notice, phrase = fixedPhrase): string =>
  phrase(key, ...values.map((value) => (Array.isArray(value) ? wordsOf(value, phrase) : String(value))));

export class SetupError extends Error {
  constructor(readonly notice: Notice) {
    super(wordsOf(notice));
  }
}

export function noticeOf(error: unknown): Notice {
  if (error instanceof SetupError) return error.notice;
  if (codeOf(error) === "failNoMemory") return ["setupNoMemory"];
  return codeOf(error) === "failDiskFull" ? ["failDiskFull"] : ["setupFailed", (error as Error).message];
}
