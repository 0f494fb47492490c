/** Corrects the detector for our photos' skew: it would see people everywhere, and miss zebras and toilets. */
import { meanBy } from "es-toolkit";
import type { Lexicon } from "../../src/english/lexicon.ts";
import { annotate } from "../data/annotations.ts";
import { showsPeople, type AnyPhoto, type Dataset } from "../data/dataset.ts";

const PEOPLE_IN_COCO = 0.54;
/** Keeps a label that one side hardly has from moving far. */
const SMOOTHING = 0.002;

/** For each label, how its log odds differ between photos at large and those that the detector was trained on. */
export function priorShifts(data: Dataset, trainedOn: AnyPhoto[], lexicon: Lexicon): number[] {
  const shares = (photos: AnyPhoto[]): number[] => {
    const sets = photos.map((photo) => {
      const { objects, captions } = annotate(photo, lexicon);
      return new Set([...objects, ...captions.flatMap(({ mentions }) => mentions)].map(({ label }) => label));
    });
    return lexicon.data.detectable.map((label) => meanBy(sets, (labels) => Number(labels.has(label))));
  };
  const smoothedLogOdds = (share: number): number => Math.log((share + SMOOTHING) / (1 - share + SMOOTHING));
  const [trained, withPeople, without] = [
    trainedOn,
    data.coco("train").filter(showsPeople),
    data.coco("no-pixels"),
  ].map(shares);
  return lexicon.data.detectable.map((label, index) => {
    const shift =
      smoothedLogOdds(PEOPLE_IN_COCO * withPeople[index] + (1 - PEOPLE_IN_COCO) * without[index]) -
      smoothedLogOdds(trained[index]);
    // Only people are known to be too common. COCO seldom names clothes, and the photos without pixels hold no pets.
    return label === "person" ? shift : Math.max(0, shift);
  });
}
