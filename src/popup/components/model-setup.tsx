/** The controls that get models, and the status that speaks each phase. */
import { proxy, wrap } from "comlink";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../../browser/messages.ts";
import { privateStore, stillToGet } from "../../browser/model-files.ts";
import { t, type StringKey } from "../../browser/strings.ts";
import type { PackedRole } from "../../models/base/files.ts";
import { wordsOf, type Notice } from "../../models/setup/notice.ts";
import { megabytesToFetch } from "../../models/setup/parts.ts";
import { useLoaded } from "./hooks.ts";
import type { Installer } from "./installer.ts";

const STILL_PREPARING_S = 20;

/** Nothing where the models are all there. It is worked out again only when `inputs` change. */
export const useMegabytesToFetch = (roles: PackedRole[], inputs: unknown[] = []): number | undefined =>
  useLoaded(async () => {
    const missing = await stillToGet(roles);
    return missing.length ? megabytesToFetch(missing, privateStore) : undefined;
  }, inputs);

interface Props {
  roles: PackedRole[];
  /** What to say at the end. */
  done: StringKey;
}

export function ModelSetup({ roles, done }: Props): JSX.Element {
  const [notice, setNotice] = useState<Notice>();
  const [phase, setPhase] = useState<"idle" | "running" | "failed">("idle");
  const worker = useRef<Worker | undefined>(undefined);
  useEffect(() => () => worker.current?.terminate(), []);
  const seconds = useSecondsPreparing(notice);

  const end = (next: typeof phase, last: Notice): void => {
    worker.current?.terminate();
    worker.current = undefined;
    setPhase(next);
    setNotice(last);
  };
  const run = async (files?: File[]): Promise<void> => {
    if (worker.current) return;
    const started = (worker.current = new Worker("/installer.js", { type: "module" }));
    started.onerror = () => end("failed", ["failUnknown"]);
    setPhase("running");
    setNotice(["setupStarting"]);
    // A last word from a worker that was cancelled may still be on its way.
    const report = (news: Notice): void => void (worker.current === started && setNotice(news));
    const problem = await wrap<Installer>(started)(roles, files, proxy(report));
    if (problem) return end("failed", problem);
    end("idle", [done]);
    await call("backgroundInternal", "descriptionsChanged", { withdrawn: false });
  };
  const choose = (input: HTMLInputElement): void => {
    if (input.files!.length) void run([...input.files!]);
    // Or choosing the same folder again would be no change.
    input.value = "";
  };

  // The controls stay in place throughout, so the focus is never lost. A second click on Download does not cancel.
  const isRunning = phase === "running";
  return (
    <>
      <div class="row">
        <button class="primary" aria-disabled={isRunning} onClick={() => run()}>
          {t("download")}
        </button>
        <button aria-disabled={!isRunning} onClick={() => isRunning && end("idle", ["setupCancelled"])}>
          {t("stop")}
        </button>
        <label class="button">
          {t("chooseFolder")}
          <input type="file" {...{ webkitdirectory: true }} onChange={({ currentTarget }) => choose(currentTarget)} />
        </label>
      </div>
      <p role="status" class={phase === "failed" ? "problem" : ""}>
        {seconds ? t("setupStillPreparing", seconds) : notice && wordsOf(notice, t)}
      </p>
    </>
  );
}

/** The worker cannot speak while it builds a pack, and silence would pass for a hang. */
function useSecondsPreparing(notice?: Notice): number {
  const [waited, setWaited] = useState<{ notice: Notice; seconds: number }>();
  useEffect(() => {
    if (notice?.[0] !== "setupPreparing") return;
    let seconds = 0;
    const tick = (): void => setWaited({ notice, seconds: (seconds += STILL_PREPARING_S) });
    const timer = setInterval(tick, 1000 * STILL_PREPARING_S);
    return () => clearInterval(timer);
  }, [notice]);
  return waited && waited.notice === notice ? waited.seconds : 0;
}
