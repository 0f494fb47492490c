/** How much of a picture's text a name holds at each detail level, in characters. */
const LIMITS = [60, 110, 180, 260, 360, 500, 700];

/** Cuts after the last sentence that fits, or at a word where even the first does not. */
export function shortened(text: string, detail: number): string {
  const limit = LIMITS[detail - 1];
  if (text.length <= limit) return text;
  const head = text.slice(0, limit + 1);
  const kept = /^.*[.!?](?=\s)/s.exec(head)?.[0] ?? /^.*\S(?=\s)/s.exec(head)?.[0] ?? head.slice(0, limit);
  return `${kept} …`;
}
