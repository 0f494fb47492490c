import { xor } from "es-toolkit";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { callHost } from "../../browser/messages.ts";
import { t } from "../../browser/strings.ts";
import { readersLanguage, translatorApi } from "../../browser/translator.ts";
import { AUGMENTATIONS, CUES } from "../../shared/settings.ts";
import { database } from "../../storage/database.ts";
import { Check, detailLevels, Select } from "../components/fields.tsx";
import { useLoaded } from "../components/hooks.ts";
import { mount } from "../components/mount.tsx";
import { useSettings, type SettingsControl } from "../components/use-settings.ts";
import { CorrectionList } from "./correction-list.tsx";
import { TextLanguages } from "./languages.tsx";
import { RewriterSetup } from "./rewriter-setup.tsx";

const CUE_NAMES = { none: "cueNone", sound: "cueSound", speech: "cueSpeech" } as const;

function Translation({ settings, change }: SettingsControl): JSX.Element | null {
  const [api, targetLanguage] = [translatorApi(), readersLanguage()];
  const languages = { sourceLanguage: "en", targetLanguage: targetLanguage! };
  const availability = useLoaded(async () => targetLanguage && api?.availability(languages), []);
  const [failed, setFailed] = useState(false);
  if (!settings.translate && (!availability || availability === "unavailable")) return null;
  const toggle = (translate: boolean): void => {
    change({ translate });
    setFailed(false);
    // The browser fetches a language only in answer to a click like this one.
    if (!translate) return;
    api!.create(languages).catch(() => setFailed(true));
    // The other way is for questions, which can be asked in English without it.
    api!.create({ sourceLanguage: targetLanguage!, targetLanguage: "en" }).catch(() => undefined);
  };
  return (
    <>
      <Check label={t("translate")} value={settings.translate} onChange={toggle} />
      <p role="status" class="problem">
        {failed && t("translateFailed")}
      </p>
    </>
  );
}

function Options(): JSX.Element | null {
  const control = useSettings();
  if (!control) return null;
  const { settings, change } = control;
  return (
    <main class="page stack">
      <h1>{t("optionsTitle")}</h1>
      <section class="card stack" aria-labelledby="descriptions">
        <h2 id="descriptions">{t("descriptions")}</h2>
        <Select
          label={t("defaultDetail")}
          value={settings.detail}
          options={detailLevels()}
          onChange={(detail) => change({ detail })}
        />
        <Select
          label={t("cue")}
          value={settings.cue}
          options={CUES.map((cue) => [cue, t(CUE_NAMES[cue])])}
          onChange={(cue) => change({ cue })}
        />
        <Check
          label={t("guessGender")}
          value={settings.guessGender}
          onChange={(guessGender) => change({ guessGender })}
        />
        <Check
          label={t("useShortMarker")}
          value={settings.shortMarker}
          onChange={(shortMarker) => change({ shortMarker })}
        />
        <Check
          label={t("moreButtons")}
          value={settings.moreButtons}
          onChange={(moreButtons) => change({ moreButtons })}
        />
        <Translation {...control} />
      </section>
      <TextLanguages {...control} />
      <fieldset class="stack">
        <legend>{t("augmentation")}</legend>
        {AUGMENTATIONS.map((kind) => (
          <>
            <Check
              label={t(`augment_${kind}`)}
              value={settings.augment.includes(kind)}
              onChange={() => change({ augment: xor(settings.augment, [kind]) })}
            />
            {kind === "text" && <RewriterSetup wanted={settings.augment.includes(kind)} />}
          </>
        ))}
      </fieldset>
      <CorrectionList />
    </main>
  );
}

mount("optionsTitle", <Options />);

// Learning that a closed browser cut short goes on.
const unlearned =
  (await database.corrections.count()) -
  (await database.lessons.filter(({ outcome }) => outcome !== "pending").count());
if (unlearned) void callHost("hostInternal", "correctionsChanged");
