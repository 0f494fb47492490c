/** Long work stops at checkpoints, such as each token or line, where it can be held up or called off. */

/** Resolves when the work may go on, and rejects if it is called off. */
export type Turn = () => Promise<void>;

const turns = new WeakMap<AbortSignal, Turn>();

/** WebAssembly runs without a break, so a worker hears of nothing unless it asks. Work with this signal asks at each checkpoint. */
export function signalAwaiting(turn: Turn): AbortSignal {
  const { signal } = new AbortController();
  turns.set(signal, turn);
  return signal;
}

/** A checkpoint. Other work may have used the models by the time that it resolves. */
export async function throwIfCancelled(signal?: AbortSignal): Promise<void> {
  if (!signal) return;
  await turns.get(signal)?.();
  signal.throwIfAborted();
}
