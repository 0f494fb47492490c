/** Speaks the extension's protocol from one of its own pages, as the popup does. */
import type { Page } from "puppeteer-core";
import type { Description } from "../../src/shared/description.ts";
import type { Jobs } from "../../src/shared/protocol.ts";

export async function callBackground<Value>(own: Page, name: string, payload: unknown): Promise<Value> {
  const message = { target: "backgroundInternal", name, payload };
  const reply = await own.evaluate((message) => chrome.runtime.sendMessage(message), message);
  if (reply.failed) throw new Error(reply.failed);
  return reply.value;
}

export function runJobIn<Value>(
  own: Page,
  name: keyof Jobs,
  request: unknown,
): Promise<{ value: Value; partials: Description[] }> {
  return own.evaluate(
    (name, request) =>
      new Promise<{ value: Value; partials: Description[] }>((resolve, reject) => {
        const [port, partials] = [chrome.runtime.connect({ name }), [] as Description[]];
        port.onDisconnect.addListener(() => reject(new Error("The host closed the port")));
        port.onMessage.addListener(({ partial, failed, value }) => {
          if (partial) return partials.push(partial);
          port.disconnect();
          return failed ? reject(new Error(failed)) : resolve({ value, partials });
        });
        port.postMessage(request);
      }),
    name,
    request,
  );
}
