import { languageOf, LANGUAGES } from "../shared/languages.ts";

/** The system's language, and those given with `--language`. */
export function languagesOf(codes: string[]): string[] {
  return [...codes.map(checked), new Intl.DateTimeFormat().resolvedOptions().locale];
}

function checked(code: string): string {
  if (languageOf(code)) return code;
  throw new Error(`--language takes one of ${LANGUAGES.join(", ")}, with or without a region, not "${code}"`);
}
