/** Typed calls over runtime messages. Failures cross as their codes. */
import { delay } from "es-toolkit";
import browser, { type Runtime } from "webextension-polyfill";
import { codeOf, failure, type FailureCode } from "../shared/failure.ts";
import type { PageAddress, Protocol } from "../shared/protocol.ts";

type Target = keyof Protocol;
export type Payload<Call> = Call extends (...payload: infer Arguments) => unknown ? Arguments : never;
export type Result<Call> = Call extends (...payload: never) => infer Value ? Value : never;
export type Sender = Runtime.MessageSender & { origin?: string };

export type Handlers<T extends Target> = {
  [Name in keyof Protocol[T]]: (
    payload: Payload<Protocol[T][Name]>[0],
    sender: Sender,
  ) => Result<Protocol[T][Name]> | Promise<Result<Protocol[T][Name]>>;
};

interface Envelope {
  target: Target;
  name: string;
  payload: unknown;
}
export type Reply = { value: unknown } | { failed: FailureCode };

const OWN_PAGES_ONLY: Target[] = ["backgroundInternal", "hostInternal", "panel"];
/** A context never hears its own messages, and in Firefox the background and the host are one context. */
const served = new Map<Target, (envelope: Envelope, sender: Sender) => Promise<Reply>>();

export const isOwnPage = ({ url }: { url?: string }): boolean => Boolean(url?.startsWith(browser.runtime.getURL("")));

export async function replyWith(work: () => unknown): Promise<Reply> {
  try {
    return { value: await work() };
  } catch (error) {
    if (codeOf(error) === "failUnknown") console.error(error);
    return { failed: codeOf(error) };
  }
}

export function serve<T extends Target>(target: T, handlers: Handlers<T>): void {
  const answer = ({ name, payload }: Envelope, sender: Sender): Promise<Reply> =>
    replyWith(() => handlers[name as keyof Protocol[T]](payload as never, sender));
  served.set(target, answer);
  browser.runtime.onMessage.addListener(((envelope: Envelope, sender: Sender) => {
    const allowed = !OWN_PAGES_ONLY.includes(target) || isOwnPage(sender);
    return envelope.target === target && allowed ? answer(envelope, sender) : undefined;
  }) as Runtime.OnMessageListenerAsync);
}

/** No reply at all means that the other side is not there, or died. */
export async function unwrap<Value>(sent: Promise<unknown>): Promise<Value> {
  const reply = (await sent.catch(() => undefined)) as Reply | undefined;
  if (!reply || "failed" in reply) throw failure(reply?.failed ?? "failCrashed");
  return reply.value as Value;
}

export function call<T extends Exclude<Target, "page">, Name extends keyof Protocol[T] & string>(
  target: T,
  name: Name,
  ...[payload]: Payload<Protocol[T][Name]>
): Promise<Result<Protocol[T][Name]>> {
  const envelope = { target, name, payload };
  return unwrap(served.get(target)?.(envelope, {}) ?? browser.runtime.sendMessage(envelope));
}

const ATTEMPTS = 5;
/** For each attempt after the second, since a process that was killed takes a while to come back. */
const BACKOFF_MS = 700;

/** Starts the host if it is not running, and asks again if it dies meanwhile. */
export async function withHost<Value>(ask: () => Promise<Value>): Promise<Value> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await ask();
    } catch (error) {
      if (codeOf(error) !== "failCrashed" || attempt === ATTEMPTS) throw error;
      await delay((attempt - 1) * BACKOFF_MS);
      await call("background", "wakeHost").catch(() => undefined);
    }
  }
}

export const callHost: typeof call = (target, name, ...payload) => withHost(() => call(target, name, ...payload));

/** Goes through the background, since Firefox gives the panel no way to reach a tab. */
export function callPage<Name extends keyof Protocol["page"]>(
  address: PageAddress,
  name: Name,
  ...[payload]: Payload<Protocol["page"][Name]>
): Promise<Result<Protocol["page"][Name]>> {
  return call("backgroundInternal", "relay", { address, name, payload }) as Promise<Result<Protocol["page"][Name]>>;
}

/** Without a frame, every frame of the tab gets the call. */
export function deliver(tabId: number, frameId: number | undefined, name: string, payload: unknown): Promise<unknown> {
  return unwrap(browser.tabs.sendMessage(tabId, { target: "page", name, payload }, { frameId }));
}
