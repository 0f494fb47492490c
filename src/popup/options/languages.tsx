import { sortBy, xor } from "es-toolkit";
import type { JSX } from "preact";
import { t } from "../../browser/strings.ts";
import { LANGUAGES, readableLanguages } from "../../shared/languages.ts";
import { Check } from "../components/fields.tsx";
import type { SettingsControl } from "../components/use-settings.ts";

export function TextLanguages({ settings, change }: SettingsControl): JSX.Element {
  const names = new Intl.DisplayNames(t("language"), { type: "language" });
  const always = readableLanguages(navigator.languages);
  const others = LANGUAGES.filter((language) => !always.includes(language));
  return (
    <fieldset class="stack" aria-describedby="languages-hint">
      <legend>{t("textLanguages")}</legend>
      <p id="languages-hint" class="quiet">
        {t("textLanguagesHint")}
      </p>
      <div class="columns">
        {sortBy(
          others.map((language) => ({ language, name: names.of(language)! })),
          ["name"],
        ).map(({ language, name }) => (
          <Check
            label={name}
            value={settings.addedLanguages.includes(language)}
            onChange={() => change({ addedLanguages: xor(settings.addedLanguages, [language]) })}
          />
        ))}
      </div>
    </fieldset>
  );
}
