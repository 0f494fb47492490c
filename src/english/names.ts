/** The open vocabulary: everyday names for things, each under a broader word. */

export interface NameEntry {
  broader?: string;
  /** Whether it is only another word for `broader`. */
  alias?: boolean;
  /** Where it is not "a". */
  article?: string;
  /** Such as "skiing": it explains a picture, but is no thing in it. */
  activity?: boolean;
}

/** The name itself, then ever broader words for it. */
export function broaderChain(names: Record<string, NameEntry>, name: string): string[] {
  const broader = Object.hasOwn(names, name) ? names[name].broader : undefined;
  return broader ? [name, ...broaderChain(names, broader)] : [name];
}
