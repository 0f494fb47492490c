/** Describes a file that is chosen, pasted or dropped here, or the screenshot that the address names. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import browser from "webextension-polyfill";
import { captionFirst, runJob } from "../../browser/jobs.ts";
import { call } from "../../browser/messages.ts";
import { t } from "../../browser/strings.ts";
import { failure } from "../../shared/failure.ts";
import { MAX_FILE_BYTES } from "../../shared/limits.ts";
import { Priority, type Opened } from "../../shared/protocol.ts";
import { wordingOf } from "../../shared/settings.ts";
import { useFocus } from "../components/hooks.ts";
import { mount } from "../components/mount.tsx";
import { PictureView } from "../components/picture-view.tsx";
import { useMoreShortcut } from "../components/use-more.ts";

interface Given {
  blob: Blob;
  name: string;
  isPrivate: boolean;
}

const token = location.hash.slice(1);
const isPrivate = Boolean(browser.extension.inIncognitoContext);

async function screenshot(): Promise<Given | undefined> {
  const shot = await call("backgroundInternal", "screenshot", { token });
  return shot && { blob: await (await fetch(shot.dataUrl)).blob(), name: t("visibleTab"), isPrivate: shot.isPrivate };
}

async function load({ blob, isPrivate }: Given): Promise<Opened> {
  if (blob.size > MAX_FILE_BYTES) throw failure("failTooLarge");
  const wording = wordingOf((await call("backgroundInternal", "settings", {})).settings, navigator.languages);
  const described = await captionFirst((onPartial) =>
    runJob("describe", { source: { blob, isPrivate }, wording, priority: Priority.Asked }, { onPartial }),
  );
  return { ...described, wording, isPrivate };
}

function DescribePage({ first }: { first?: Given }): JSX.Element {
  const [given, setGiven] = useState(first);
  const [notice, setNotice] = useState(token && !first ? t("noScreenshot") : "");
  const take = (files?: FileList | null): void => {
    const file = files?.[0];
    if (file) setGiven({ blob: file, name: file.name, isPrivate });
    setNotice(!file ? t("noFile") : files!.length > 1 ? t("firstFileOnly") : "");
  };
  useEffect(() => {
    // Text may be pasted into a field.
    document.onpaste = ({ clipboardData, target }) =>
      void (
        (clipboardData?.files.length || !(target as Element).matches("input, textarea")) &&
        take(clipboardData?.files)
      );
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
      event.preventDefault();
      take(event.dataTransfer?.files);
    };
    document.onkeydown = ({ key, isComposing }) => void (token && key === "Escape" && !isComposing && window.close());
  }, []);
  const moreRef = useMoreShortcut();
  const heading = useFocus<HTMLHeadingElement>([given]);
  return (
    <main class="page stack">
      <h1>{t("describeTitle")}</h1>
      <p>{t("describeIntro")}</p>
      <label class="button back">
        {t("chooseFile")}
        <input type="file" accept="image/*" onChange={({ currentTarget }) => take(currentTarget.files)} />
      </label>
      <p role="status" class="problem">
        {notice}
      </p>
      {given && (
        <>
          <h2 tabIndex={-1} ref={heading}>
            {given.name}
          </h2>
          <PictureView key={given} load={() => load(given)} moreRef={moreRef} showDefects />
        </>
      )}
    </main>
  );
}

mount("describeTitle", <DescribePage first={token ? await screenshot() : undefined} />);
