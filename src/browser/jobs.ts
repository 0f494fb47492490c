/** Long calls to the host, over a port each: partial results flow back on it, and closing it cancels the work. */
import browser from "webextension-polyfill";
import { failure } from "../shared/failure.ts";
import type { Described, Jobs } from "../shared/protocol.ts";
import {
  isOwnPage,
  replyWith,
  unwrap,
  withHost,
  type Payload,
  type Reply,
  type Result,
  type Sender,
} from "./messages.ts";

type JobName = keyof Jobs;
type Update = Reply | { partial: Described } | { untaught: Described };

export interface HostJobOptions {
  signal?: AbortSignal;
  /** Gets the untaught caption, where there is text to wait for. */
  onPartial?(described: Described): void;
  /** Gets the whole description before the user's teaching has had any say in it, or in how long it took. */
  onUntaught?(described: Described): void;
}

export type JobHandlers = {
  [Name in JobName]: (
    request: Payload<Jobs[Name]>[0],
    options: Required<HostJobOptions>,
    sender: Sender,
  ) => Promise<Result<Jobs[Name]>>;
};

const OPEN_TO_CONTENT_SCRIPTS: string[] = ["describe"] satisfies JobName[];

export function serveJobs(handlers: JobHandlers): void {
  browser.runtime.onConnect.addListener((port) => {
    const sender = port.sender!;
    if (!OPEN_TO_CONTENT_SCRIPTS.includes(port.name) && !isOwnPage(sender)) return port.disconnect();
    const controller = new AbortController();
    const { signal } = controller;
    const send = (update: Update): void => void (signal.aborted || port.postMessage(update));
    const options = {
      signal,
      onPartial: (partial: Described) => send({ partial }),
      onUntaught: (untaught: Described) => send({ untaught }),
    };
    port.onDisconnect.addListener(() => {
      acknowledgeClosing();
      controller.abort(failure("failCancelled"));
    });
    port.onMessage.addListener(async (request) =>
      send(await replyWith(() => handlers[port.name as JobName](request as never, options, sender))),
    );
  });
}

export function runJob<Name extends JobName>(
  name: Name,
  request: Payload<Jobs[Name]>[0],
  options: HostJobOptions = {},
): Promise<Result<Jobs[Name]>> {
  return withHost(() => unwrap(exchange(name, request, options)));
}

/** The caption if it comes ahead of the text, and else the whole description. The job runs to its end either way. */
export const captionFirst = (
  run: (onPartial: (described: Described) => void) => Promise<Described>,
): Promise<Described> => new Promise((resolve, reject) => run(resolve).then(resolve, reject));

/** Gives no reply where the host is not there, or dies. */
async function exchange(
  name: JobName,
  request: unknown,
  { signal, onPartial, onUntaught }: HostJobOptions,
): Promise<Reply | void> {
  if (signal?.aborted) return { failed: "failCancelled" };
  const port = browser.runtime.connect({ name });
  const listening = new AbortController();
  return new Promise<Reply | void>((resolve) => {
    const cancel = (): void => resolve({ failed: "failCancelled" });
    signal?.addEventListener("abort", cancel, { signal: listening.signal });
    // The back-forward cache closes a page's ports without telling it.
    addEventListener("pagehide", ({ isTrusted }) => void (isTrusted && cancel()), { signal: listening.signal });
    port.onDisconnect.addListener(() => resolve(acknowledgeClosing()));
    port.onMessage.addListener((message) => {
      const update = message as Update;
      if ("partial" in update) onPartial?.(update.partial);
      else if ("untaught" in update) onUntaught?.(update.untaught);
      else resolve(update);
    });
    port.postMessage(request);
  }).finally(() => {
    listening.abort();
    port.disconnect();
  });
}

/** Chromium logs the reason for a closed port as an error, unless it is read. */
export const acknowledgeClosing = (): void => void browser.runtime.lastError;
