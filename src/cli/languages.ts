/** The system's language, and those given with `--language`. */
export function languagesOf(codes: string[]): string[] {
  return [...codes.map(checked), new Intl.DateTimeFormat().resolvedOptions().locale];
}

function checked(code: string): string {
  try {
    return Intl.getCanonicalLocales(code)[0];
  } catch (cause) {
    throw new Error(`--language takes a BCP 47 code such as "pl", not "${code}"`, { cause });
  }
}
