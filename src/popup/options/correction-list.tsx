import { orderBy, uniqBy } from "es-toolkit";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { callHost } from "../../browser/messages.ts";
import { t } from "../../browser/strings.ts";
import * as store from "../../storage/corrections.ts";
import { database } from "../../storage/database.ts";
import { exportCorrections, importCorrections } from "../../storage/transfer.ts";
import { explain, useStored } from "../components/hooks.ts";
import type { Commit } from "./commit.ts";
import { CorrectionCard } from "./correction-card.tsx";
import { WordList } from "./word-list.tsx";

const PAGE = 25;

async function download(): Promise<void> {
  const href = URL.createObjectURL(await exportCorrections());
  Object.assign(document.createElement("a"), { href, download: "altogether-corrections.json" }).click();
}

export function CorrectionList(): JSX.Element {
  const [shown, setShown] = useState(PAGE);
  const stored = useStored(async () => {
    const corrections = await database.corrections
      .orderBy("createdAt")
      .reverse()
      .limit(shown + 1)
      .toArray();
    return { corrections, lessons: await database.lessons.bulkGet(corrections.map(({ id }) => id)) };
  }, [shown]);
  // They are gone from the disk, and can be brought back while this page is open.
  const [deleted, setDeleted] = useState<store.WithPicture[]>([]);
  const [notice, setNotice] = useState({ text: "", failed: false, count: 0 });
  const heading = useRef<HTMLHeadingElement>(null);
  const tell = (text: string, failed = false): void => setNotice(({ count }) => ({ text, failed, count: count + 1 }));
  const fail = (error: unknown): void => tell(explain(error), true);

  const commit: Commit = async (change, removesFocus) => {
    try {
      tell(await change());
      if (removesFocus) heading.current!.focus();
      void callHost("hostInternal", "correctionsChanged");
      return true;
    } catch (error) {
      fail(error);
      return false;
    }
  };
  const remove = async (id: string): Promise<string> => {
    const taken = await store.deleteCorrection(id);
    setDeleted((others) => [...others, ...taken]);
    return t("deleted");
  };
  const restore = async (item: store.WithPicture): Promise<string> => {
    await store.putCorrections([item]);
    return t("restored");
  };
  const removeAll = async (): Promise<string> => {
    await store.deleteAllCorrections();
    setDeleted([]);
    return t("deletedAll");
  };
  const importFile = (input: HTMLInputElement): void => {
    const [file] = input.files!;
    if (file) void commit(() => importCorrections(file).then(({ added, skipped }) => t("imported", added, skipped)));
    input.value = "";
  };

  const { corrections = [], lessons = [] } = stored ?? {};
  const cards = uniqBy(
    [...corrections.slice(0, shown), ...deleted.map(({ correction }) => correction)],
    ({ id }) => id,
  );
  const deletedAs = (id: string): store.WithPicture | undefined =>
    corrections.some((own) => own.id === id) ? undefined : deleted.findLast(({ correction }) => correction.id === id);

  return (
    <section class="stack" aria-labelledby="corrections">
      <h2 id="corrections" tabIndex={-1} ref={heading}>
        {t("corrections")}
      </h2>
      <div class="row">
        <button onClick={() => download().then(() => tell(t("exported")), fail)}>{t("export")}</button>
        <label class="button">
          {t("import")}
          <input
            type="file"
            accept=".json,application/json"
            onChange={({ currentTarget }) => importFile(currentTarget)}
          />
        </label>
        <button onClick={() => confirm(t("resetConfirm")) && commit(removeAll)}>{t("reset")}</button>
      </div>
      <p role="status" class={`pinned ${notice.failed ? "problem" : "quiet"}`}>
        {/* A new node, since the same text again is not announced. */}
        {notice.text && <span key={notice.count}>{notice.text}</span>}
      </p>
      {stored && !cards.length && <p class="quiet">{t("noCorrections")}</p>}
      <WordList commit={commit} />
      <ul class="stack plain">
        {orderBy(cards, ["createdAt"], ["desc"]).map((correction) => {
          const gone = deletedAs(correction.id);
          return (
            <CorrectionCard
              key={correction.id}
              correction={correction}
              outcome={lessons.find((lesson) => lesson?.id === correction.id)?.outcome}
              commit={commit}
              onDelete={() => commit(() => remove(correction.id))}
              onRestore={gone && (() => commit(() => restore(gone)))}
            />
          );
        })}
      </ul>
      {corrections.length > shown && <button onClick={() => setShown(shown + PAGE)}>{t("showMore")}</button>}
    </section>
  );
}
