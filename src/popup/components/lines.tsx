import { delay, difference, without } from "es-toolkit";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { REGION_SETTLES_MS } from "../../browser/phrasing.ts";
import { useLoaded } from "./hooks.ts";

export interface Line {
  text: string;
  lang?: string;
  quiet?: boolean;
  /** A line of the picture's own text. */
  quoted?: boolean;
}

/** Screen readers pass over all that a page announces until they hear that it has loaded, which Chromium tells them late. */
const PAGE_SETTLES_MS = 1000;
const KEPT_MS = 3000;

/** Lines that follow each other in one language, joined. */
export function inRuns(lines: Line[]): Line[] {
  const runs: Line[] = [];
  for (const { text, lang } of lines) {
    const last = runs.at(-1);
    if (last && (!lang || lang === (last.lang ??= lang))) last.text += ` ${text}`;
    else runs.push({ text, lang });
  }
  return runs;
}

/** Shows lines at once, and has each spoken when a screen reader can hear it. */
export function Lines({ lines }: { lines: Line[] }): JSX.Element {
  const settled = useLoaded(
    () => delay(Math.max(REGION_SETTLES_MS, PAGE_SETTLES_MS - performance.now())).then(() => true),
    [],
  );
  const said = useRef<string[]>([]);
  const [saying, setSaying] = useState<Line[][]>([]);
  useEffect(() => {
    if (!settled) return;
    // A question may be asked twice, so equal lines are counted.
    const keys = lines.map(
      ({ text }, index) => `${lines.slice(0, index).filter((line) => line.text === text).length} ${text}`,
    );
    const gone = difference(said.current, keys);
    const fresh = lines.flatMap((line, index) => {
      if (said.current.includes(keys[index])) return [];
      // A caption may gain a sentence once its text is read, and only that is new.
      const start = gone.find((key) => keys[index].startsWith(`${key} `));
      return start ? { ...line, text: keys[index].slice(start.length + 1) } : line;
    });
    said.current = keys;
    if (!fresh.length) return;
    setSaying((earlier) => [...earlier, fresh]);
    // Left there, they would be read twice.
    setTimeout(() => setSaying((all) => without(all, fresh)), KEPT_MS);
  });
  return (
    <>
      <div class="description">
        {lines.map(({ text, lang, quiet, quoted }) => (
          <p lang={lang} dir={quoted ? "auto" : undefined} class={quoted ? "quoted" : quiet ? "quiet" : undefined}>
            {text}
          </p>
        ))}
      </div>
      <div class="unseen" aria-live="polite">
        {/* Orca says paragraphs that arrive together in any order. */}
        {saying.map((batch) => (
          <p key={batch} lang={batch.find(({ lang }) => lang)?.lang}>
            {inRuns(batch).map(({ text, lang }, index, { length }) =>
              length > 1 ? <span lang={lang}>{`${text} `}</span> : text,
            )}
          </p>
        ))}
      </div>
    </>
  );
}
