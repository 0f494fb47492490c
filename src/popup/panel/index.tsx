import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { callPage } from "../../browser/messages.ts";
import { listedText } from "../../browser/phrasing.ts";
import { t } from "../../browser/strings.ts";
import type { PageAddress, PanelSelection } from "../../shared/protocol.ts";
import { REFRESH_MS, useFocus, useLoaded } from "../components/hooks.ts";
import { mount } from "../components/mount.tsx";
import { PictureView } from "../components/picture-view.tsx";
import { useMoreShortcut } from "../components/use-more.ts";

/** In a window of its own, the panel is told which tab it is for. */
const [token, tab] = location.hash.slice(1).split("@");
const tabId = tab ? Number(tab) : undefined;
const TOP = { tabId, frameId: 0 };

async function close(altText?: string): Promise<void> {
  await callPage(TOP, "closePanel", { altText }).catch(() => undefined);
  if (tab) window.close();
}

function Alternatives({
  address,
  ids,
  onChoose,
}: {
  address: PageAddress;
  ids: number[];
  onChoose(id: number): void;
}): JSX.Element {
  const pictures = useLoaded(() => callPage(address, "list"), [], REFRESH_MS)?.pictures ?? [];
  return (
    <section class="stack" aria-labelledby="alternatives">
      <h2 id="alternatives">{t("alternatives")}</h2>
      <ul class="stack plain">
        {pictures
          .filter(({ id }) => ids.includes(id))
          .map((picture) => (
            <li key={picture.id}>
              <button class="choice" onClick={() => onChoose(picture.id)}>
                {listedText(picture)}
              </button>
            </li>
          ))}
      </ul>
    </section>
  );
}

function Panel({ frameId, ids, index: first, alternatives }: PanelSelection): JSX.Element {
  const [chosen, setChosen] = useState<number>();
  const [choices, setChoices] = useState(0);
  const [index, isGuess, address] = [chosen ?? first, chosen === undefined && alternatives, { tabId, frameId }];
  const id = ids[index];
  useEffect(() => void callPage(TOP, "panelMoved", { id }), [id]);
  const step = (by: number) => () => setChosen((index + by + ids.length) % ids.length);
  const choose = (other: number): void => {
    setChosen(ids.indexOf(other));
    setChoices(choices + 1);
  };
  return (
    <main class="panel stack">
      <header class="row">
        <h1 tabIndex={-1} ref={useFocus<HTMLHeadingElement>([choices])} aria-live="polite">
          {t("position", index + 1, ids.length)}
        </h1>
        {ids.length > 1 && <button onClick={step(-1)}>{t("previous")}</button>}
        {ids.length > 1 && <button onClick={step(1)}>{t("next")}</button>}
        <button onClick={() => close()}>{t("close")}</button>
      </header>
      {isGuess && alternatives!.length > 0 && <Alternatives address={address} ids={alternatives!} onChoose={choose} />}
      <PictureView
        key={id}
        load={() => callPage(address, "open", { id })}
        onAltText={close}
        isGuess={Boolean(isGuess)}
        moreRef={useMoreShortcut(token)}
      />
    </main>
  );
}

const selection = await callPage(TOP, "panelSelection", { token });
if (selection) {
  addEventListener("keydown", ({ key, isComposing }) => key === "Escape" && !isComposing && close());
  mount("panelTitle", <Panel {...selection} />);
}
