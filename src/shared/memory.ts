/** Does work once for each key. It keeps only results, so work that was cancelled can be asked for again. */
export type Remember = <Result>(key: string, work: () => Promise<Result>) => Promise<Result>;

export function memory(): Remember {
  const results = new Map<string, unknown>();
  return async <Result>(key: string, work: () => Promise<Result>) => {
    if (!results.has(key)) results.set(key, await work());
    return results.get(key) as Result;
  };
}
