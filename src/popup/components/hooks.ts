import { liveQuery } from "dexie";
import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "../../browser/strings.ts";
import { codeOf } from "../../shared/failure.ts";

/** For what changes without a message, such as a page's pictures. */
export const REFRESH_MS = 600;

export const explain = (error: unknown): string => t(codeOf(error));

/** Loads a value, and again at an interval if one is given. It is undefined until it comes, or if it cannot. */
export function useLoaded<Value>(load: () => Promise<Value>, inputs: unknown[], everyMs?: number): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    let live = true;
    const run = async (): Promise<void> => {
      const loaded = await load().catch(() => undefined);
      if (!live) return;
      setValue(loaded);
      if (everyMs) setTimeout(() => live && void run(), everyMs);
    };
    void run();
    return () => void (live = false);
  }, inputs);
  return value;
}

export function useStored<Value>(query: () => Promise<Value>, inputs: unknown[]): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    const subscription = liveQuery(query).subscribe(setValue);
    return () => subscription.unsubscribe();
  }, inputs);
  return value;
}

export function useObjectUrl(load: () => Promise<Blob | undefined>, inputs: unknown[]): string | undefined {
  const blob = useLoaded(load, inputs);
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const created = blob && URL.createObjectURL(blob);
    setUrl(created);
    return () => void (created && URL.revokeObjectURL(created));
  }, [blob]);
  return url;
}

/** For an element that replaces the control that the reader has just used, and so must take the focus. */
export function useFocus<Target extends HTMLElement>(inputs: unknown[] = []): { current: Target | null } {
  const ref = useRef<Target>(null);
  useEffect(() => ref.current?.focus(), inputs);
  return ref;
}
