/** Simulated users who keep making one change, and whether new pictures then follow it. */
import { lowerFirst } from "es-toolkit";
import { sentence } from "../../src/english/grammar.ts";
import { nounPhrase } from "../../src/english/noun-phrases.ts";
import { InMemoryLearning } from "../../src/node/in-memory-learning.ts";
import { each } from "../../src/node/progress.ts";
import { isVague } from "../../src/pipeline/regions/choose.ts";
import type { Feedback } from "../../src/shared/correction.ts";
import { AUGMENTATIONS, type Augmentation } from "../../src/shared/settings.ts";
import type { CocoPhoto, WildPicture } from "../data/dataset.ts";
import { chairScorer } from "../metrics/chair.ts";
import { percent, printTable, type TableRow } from "../metrics/report.ts";
import type { Evaluation, Photo } from "./evaluation.ts";

const CORRECTIONS = 20;
const NEW_PICTURES = 40;

interface User {
  habit: string;
  /** Each with what the user would make of our caption. */
  pictures: (Photo & { correct(ours: string): Feedback })[];
  follows(caption: string): boolean;
}

const firstSentence = (ours: string): string => ours.replace(/^Unsure, perhaps /, "").split(".")[0];

function usersOf({ data, describer: { lexicon } }: Evaluation): User[] {
  const stream = data.coco("stream");
  const garmentIn = (text: string): string | undefined => {
    const noun = lexicon.mentions(text).find(({ label }) => lexicon.categoryOf(label) === "clothing");
    return noun && nounPhrase(text, noun).toLowerCase();
  };
  const withClothes = (ours: string, garment: string): string => {
    const { end } = lexicon.find(ours, "person") ?? { end: ours.length - 1 };
    return garmentIn(ours) ? ours : `${ours.slice(0, end)} wearing ${garment}${ours.slice(end)}`;
  };
  const isFood = (name: string): boolean => lexicon.kindsOf(name).includes("food");
  const withDish = (ours: string, dish: string): string => {
    const first = firstSentence(ours);
    const noun = lexicon.mentions(first).find(({ label }) => isFood(label));
    return sentence(noun ? first.replace(nounPhrase(first, noun), dish) : `a plate of ${dish}`);
  };
  const dishes = data.read<WildPicture>("wild", "train.jsonl").filter(({ set }) => set === "dishes");
  return [
    {
      habit: "adds clothes",
      pictures: stream.flatMap((photo) => {
        const garment = photo.captions.map(garmentIn).find(Boolean);
        const isWorn = garment && photo.captions.every((text) => lexicon.find(text, "person"));
        return isWorn ? { ...photo, correct: (ours: string) => ({ caption: withClothes(ours, garment) }) } : [];
      }),
      follows: (caption) => Boolean(garmentIn(caption)),
    },
    {
      habit: "names dishes",
      pictures: dishes.map((photo) => ({
        ...photo,
        correct: (ours) => ({ caption: withDish(ours, photo.label!.toLowerCase()) }),
      })),
      follows: (caption) => lexicon.nounsIn(caption).some(({ label }) => isFood(label) && !isVague(label)),
    },
    {
      habit: "puts the kind first",
      pictures: stream.map((photo) => ({
        ...photo,
        correct: (ours) => ({ caption: `A photo of ${lowerFirst(ours.replace(/^Unsure, perhaps /, ""))}` }),
      })),
      follows: (caption) => /^A (?:\w+ )*?(?:photo|drawing|painting|screenshot) of /.test(caption),
    },
  ];
}

async function simulate(
  evaluation: Evaluation,
  user: User,
  corrections: number,
  augment: Augmentation[],
): Promise<TableRow> {
  const learning = new InMemoryLearning(evaluation.describer, { replay: true, augment });
  await evaluation.teach(learning, user.pictures.slice(0, corrections), (photo, ours) => photo.correct(ours));
  const fresh = user.pictures.slice(CORRECTIONS, CORRECTIONS + Math.min(NEW_PICTURES, evaluation.limit));
  const results = await each(user.habit, fresh, async (photo) => {
    const [before, after] = [await evaluation.untaught(photo), await evaluation.taught(learning, photo)];
    await evaluation.log({ habit: user.habit, augment, file: photo.file, before, after });
    return { photo, before, after };
  });
  const invents = chairScorer(evaluation.data.synonyms());
  const invented = (when: "before" | "after"): number =>
    "boxes" in fresh[0] ? results.filter((own) => invents(own[when], own.photo as unknown as CocoPhoto)).length : NaN;
  return {
    "The user": user.habit,
    "New pictures": fresh.length,
    "Follow before %": percent(results.map(({ before }) => user.follows(before))),
    "After %": percent(results.map(({ after }) => user.follows(after))),
    "After, without a “perhaps” %": percent(
      results.map(({ after }) => user.follows(after.replace(/(?:^Unsure|Perhaps).*/, ""))),
    ),
    "Invented before": invented("before"),
    After: invented("after"),
  };
}

export async function evaluateHabits(evaluation: Evaluation): Promise<void> {
  const rows = await each("Users", usersOf(evaluation), (user) => simulate(evaluation, user, CORRECTIONS, []));
  printTable(`Habits, after ${CORRECTIONS} corrections`, rows);
}

/** Variants train only the wording, and should help most where corrections are few. */
export async function evaluateVariants(evaluation: Evaluation): Promise<void> {
  const [few, user] = [6, usersOf(evaluation).at(-1)!];
  const withBox = ({ boxes }: CocoPhoto): Partial<Feedback> =>
    boxes.length ? { box: boxes[0].box, label: boxes[0].label } : {};
  const pictures = user.pictures.map((photo) => ({
    ...photo,
    correct: (ours: string) => ({ ...photo.correct(ours), ...withBox(photo as unknown as CocoPhoto) }),
  }));
  const rows = await each("Variants", [[], ...AUGMENTATIONS.map((kind) => [kind])], async (augment) => ({
    Variants: augment.join() || "none",
    ...(await simulate(evaluation, { ...user, pictures }, few, augment)),
  }));
  printTable(`Variants, after ${few} corrections`, rows);
}
