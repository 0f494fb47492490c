import type { JSX } from "preact";
import { t } from "../../browser/strings.ts";
import { ModelSetup, useMegabytesToFetch } from "../components/model-setup.tsx";

/** Ticking "Reworded captions" says what its model would cost. Nothing is fetched until the user asks. */
export function RewriterSetup({ wanted }: { wanted: boolean }): JSX.Element {
  const megabytes = useMegabytesToFetch(["rewriter"], [wanted]);
  const isNeeded = wanted && megabytes !== undefined;
  return (
    <>
      <p role="status">{isNeeded && t("getRewriterText", megabytes)}</p>
      {isNeeded && <ModelSetup roles={["rewriter"]} done="rewriterInstalled" />}
    </>
  );
}
