import { useEffect, useRef } from "preact/hooks";
import { listenForEarlierKeys } from "../../browser/commands.ts";
import { serve } from "../../browser/messages.ts";

export type MoreRef = { current?: (() => void) | null };

/** Lets the shortcut, pressed again, ask this page for more. `token` names a panel that lies in a web page. */
export function useMoreShortcut(token?: string): MoreRef {
  const ref = useRef<() => void>(null);
  useEffect(() => {
    serve("panel", {
      more: (request) => void ((request.token ? request.token === token : document.hasFocus()) && ref.current?.()),
    });
    listenForEarlierKeys();
  }, []);
  return ref;
}
