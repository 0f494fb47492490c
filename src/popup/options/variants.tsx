import type { JSX } from "preact";
import { jpegOf } from "../../browser/canvas.ts";
import { t } from "../../browser/strings.ts";
import { pictureOfVariant } from "../../learning/augment/variants.ts";
import type { StoredCorrection } from "../../learning/store.ts";
import type { Variant } from "../../shared/correction.ts";
import { databaseStore } from "../../storage/database-store.ts";
import { useObjectUrl } from "../components/hooks.ts";

interface Props {
  correction: StoredCorrection;
  onChange(variants: Variant[], notice: string): void;
}

function Thumbnail({
  correction: { id, box },
  variant,
}: {
  correction: StoredCorrection;
  variant: Variant;
}): JSX.Element | null {
  const url = useObjectUrl(async () => {
    const changed = pictureOfVariant(
      variant,
      { picture: (await databaseStore.pictureOf(id))!, box },
      await databaseStore.pictureOf(variant.partner ?? ""),
    );
    return changed && jpegOf(changed);
  }, [variant.seed]);
  return url ? <img src={url} alt="" /> : null;
}

export function Variants({ correction, onChange }: Props): JSX.Element {
  const variants = correction.variants!;
  const move = (index: number, by: number): void => {
    const to = index + by;
    if (variants[to]) onChange(variants.with(index, variants[to]).with(to, variants[index]), t("moved", to + 1));
  };
  return (
    <ol class="variants">
      {variants.map((variant, index) => (
        <li key={variant.seed}>
          <Thumbnail correction={correction} variant={variant} />
          <span>
            <b>{t(`kind_${variant.kind}`)}:</b> {variant.caption}
          </span>
          <select
            aria-label={t("rating", index + 1)}
            value={variant.rating ?? ""}
            onChange={({ currentTarget: { value } }) =>
              onChange(
                variants.with(index, { ...variant, rating: (value || undefined) as Variant["rating"] }),
                t("rated", index + 1),
              )
            }
          >
            <option value="">{t("unrated")}</option>
            <option value="good">{t("good")}</option>
            <option value="bad">{t("bad")}</option>
          </select>
          <button aria-label={t("moveUp", index + 1)} aria-disabled={!index} onClick={() => move(index, -1)}>
            ↑
          </button>
          <button
            aria-label={t("moveDown", index + 1)}
            aria-disabled={!variants[index + 1]}
            onClick={() => move(index, 1)}
          >
            ↓
          </button>
        </li>
      ))}
    </ol>
  );
}
