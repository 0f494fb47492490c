/** Nothing for a file in any other encoding, which would lose its accents without a word. */
export function utf8Of(bytes: BufferSource): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
