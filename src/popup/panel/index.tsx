import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { callPage, serve } from "../../browser/messages.ts";
import { t } from "../../browser/strings.ts";
import type { Selection } from "../../shared/protocol.ts";
import { useFocus } from "../components/hooks.ts";
import { mount } from "../components/mount.tsx";
import { PictureView } from "../components/picture-view.tsx";

const TOP = { frameId: 0 };
const token = location.hash.slice(1);
const moreRef: { current?: () => void } = {};
const close = (): void => void callPage(TOP, "closePanel").catch(() => undefined);

function Panel({ frameId, ids, index: first }: Selection): JSX.Element {
  const [index, setIndex] = useState(first);
  const step = (by: number) => () => setIndex((index + by + ids.length) % ids.length);
  return (
    <main class="panel stack">
      <header class="row">
        <h1 tabIndex={-1} ref={useFocus<HTMLHeadingElement>()} aria-live="polite">
          {t("position", index + 1, ids.length)}
        </h1>
        {ids.length > 1 && <button onClick={step(-1)}>{t("previous")}</button>}
        {ids.length > 1 && <button onClick={step(1)}>{t("next")}</button>}
        <button onClick={close}>{t("close")}</button>
      </header>
      <PictureView key={index} address={{ frameId }} id={ids[index]} moreRef={moreRef} />
    </main>
  );
}

const selection = await callPage(TOP, "panelSelection", { token });
if (selection) {
  serve("panel", { more: (request) => void (request.token === token && moreRef.current?.()) });
  addEventListener("keydown", ({ key, isComposing }) => key === "Escape" && !isComposing && close());
  mount("panelTitle", <Panel {...selection} />);
}
