/** Makes a change, says how it went, and has the model catch up. Resolves to whether it worked. */
export type Commit = (change: () => Promise<string>, removesFocus?: boolean) => Promise<boolean>;
