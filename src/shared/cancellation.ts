/** WebAssembly runs without a break, so a worker hears of a cancellation only if it lets its messages in first. */
export async function throwIfCancelled(signal?: AbortSignal): Promise<void> {
  if (!signal) return;
  // A timer would do, but browsers hold nested ones back by 4 ms.
  const { port1, port2 } = new MessageChannel();
  await new Promise((received) => {
    port1.onmessage = received;
    port2.postMessage(null);
  });
  port1.close();
  signal.throwIfAborted();
}
