import { isEqual } from "es-toolkit";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../browser/strings.ts";
import type { Box } from "../../image/geometry.ts";
import type { Feedback } from "../../shared/correction.ts";
import type { MentionedRegion } from "../../shared/description.ts";
import { MAX_CAPTION_LENGTH, MAX_WORD_LENGTH } from "../../shared/limits.ts";
import { RequiredText, Select } from "./fields.tsx";
import { Figure } from "./figure.tsx";

interface Props {
  url?: string;
  regions: MentionedRegion[];
  /** The caption before this edit. Saving it unchanged confirms it. */
  said: string;
  draft: Feedback;
  onChange(draft: Feedback): void;
  onSave(feedback: Feedback): void;
  onCancel(): void;
}

const EDGES = ["edgeLeft", "edgeTop", "edgeRight", "edgeBottom"] as const;
const [NONE, CUSTOM] = [-2, -1];
const STARTING_BOX: Box = [0.25, 0.25, 0.75, 0.75];
const percent = (fraction: number): number => Math.round(fraction * 100);

export function Editor({ url, regions, said, draft, onChange, onSave, onCancel }: Props): JSX.Element {
  const { caption, box, label = "" } = draft;
  const [marked] = useState([box, label]);
  const change = (part: Partial<Feedback>): void => onChange({ ...draft, ...part });
  const save = (event: Event): void => {
    event.preventDefault();
    onSave({ caption: caption.trim().replace(/\s+/g, " "), box, label: (box && label.trim()) || undefined });
  };
  return (
    <form class="stack" onSubmit={save}>
      <RequiredText
        focused
        label={t("captionField")}
        rows={3}
        maxLength={MAX_CAPTION_LENGTH}
        value={caption}
        onChange={(caption) => change({ caption })}
      />
      <fieldset class="stack">
        <legend>{t("markRegion")}</legend>
        <p class="quiet">{t("markHint")}</p>
        <Figure
          url={url}
          boxes={regions.map((region) => region.box)}
          marked={box}
          onDraw={(drawn) => change({ box: drawn })}
        />
        <Select
          label={t("regionField")}
          value={box ? regions.findIndex((region) => isEqual(region.box, box)) : NONE}
          options={[
            [NONE, t("noRegion")],
            ...regions.map(({ words }, index): [number, string] => [index, `${index + 1}. ${words}`]),
            [CUSTOM, t("customRegion")],
          ]}
          onChange={(index) => change({ box: index === NONE ? undefined : (regions[index]?.box ?? STARTING_BOX) })}
        />
        {box && (
          <>
            <div class="edges">
              {EDGES.map((edge, side) => (
                <label class="field tall">
                  <span>{t(edge)}</span>
                  <input
                    type="number"
                    required
                    min={side < 2 ? 0 : percent(box[side - 2]) + 1}
                    max={side < 2 ? percent(box[side + 2]) - 1 : 100}
                    value={percent(box[side])}
                    onInput={({ currentTarget }) =>
                      change({ box: box.with(side, Number(currentTarget.value) / 100) as Box })
                    }
                  />
                </label>
              ))}
            </div>
            <label class="field tall">
              <span>{t("labelField")}</span>
              <input
                maxLength={MAX_WORD_LENGTH}
                value={label}
                onInput={({ currentTarget }) => change({ label: currentTarget.value })}
              />
            </label>
          </>
        )}
      </fieldset>
      <div class="row">
        <button class="primary">{t(caption === said && isEqual([box, label], marked) ? "confirm" : "save")}</button>
        <button type="button" onClick={onCancel}>
          {t("cancel")}
        </button>
      </div>
    </form>
  );
}
