let starting: Promise<void> | undefined;

/** Chromium keeps the model in an offscreen document. In Firefox this very page hosts it. */
export async function wakeHost(): Promise<void> {
  if (!chrome.offscreen) return;
  starting ??= start().finally(() => (starting = undefined));
  await starting;
}

async function start(): Promise<void> {
  if (await chrome.offscreen.hasDocument()) return;
  await chrome.offscreen.createDocument({
    url: "offscreen.html",
    reasons: ["WORKERS", "BLOBS"],
    justification: "Runs the captioning model on this device",
  });
}
