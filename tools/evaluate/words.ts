/** Teaches five new words in turn, then checks that they carry over and that nothing else got worse. */
import { mean } from "es-toolkit";
import { sentence } from "../../src/english/grammar.ts";
import { nounPhrase } from "../../src/english/noun-phrases.ts";
import { area } from "../../src/image/geometry.ts";
import { InMemoryLearning } from "../../src/node/in-memory-learning.ts";
import { each } from "../../src/node/progress.ts";
import type { CocoPhoto } from "../data/dataset.ts";
import { percent, printTable } from "../metrics/report.ts";
import type { Evaluation } from "./evaluation.ts";
import { captionBy, feedbackOn } from "./tasks.ts";

/** Model-labelled COCO ids. The ginger cats stand for one animal; the others are too near to count either way. */
const GINGER = [80949, 61333, 245576, 361621, 574810, 58111, 416256, 202445, 435299];
const NEARLY_GINGER = [515025, 401991, 387383, 177015, 94336, 157807];
const WORDS = { cat: "Miso", bus: "a zorvan", pizza: "a quindle", horse: "a brathy", motorcycle: "a plovix" };
const EACH = 3;
const UNRELATED = 300;
const CORRECTIONS = 150;

export async function evaluateWords(evaluation: Evaluation): Promise<void> {
  const { lexicon } = evaluation.describer;
  const stream = evaluation.data.coco("stream");
  const among = (ids: number[]): CocoPhoto[] =>
    ids.flatMap((id) => stream.find((photo) => photo.id === `coco-${id}`) ?? []);
  const naming = (photo: CocoPhoto, label: string): string[] =>
    photo.captions.filter((text) => lexicon.mentions(text).some((m) => m.label === label));
  const featuring = (label: string): CocoPhoto[] =>
    stream.filter(
      (photo) =>
        naming(photo, label).length >= 3 && photo.boxes.some((item) => item.label === label && area(item.box) > 0.05),
    );
  const subjects = Object.entries(WORDS).map(([label, phrase]) => {
    const photos = label === "cat" ? among(GINGER) : featuring(label);
    return {
      label,
      phrase,
      word: phrase.split(" ").at(-1)!,
      taught: photos.slice(0, EACH),
      unseen: photos.slice(EACH),
    };
  });
  const otherCats = featuring("cat").filter((photo) => !among([...GINGER, ...NEARLY_GINGER]).includes(photo));
  const related = (photo: CocoPhoto): boolean =>
    subjects.some(({ label }) => naming(photo, label).length || photo.boxes.some((item) => item.label === label));
  const rest = [...evaluation.data.coco("dev"), ...stream].filter((photo) => !related(photo));
  const [unrelated, filler] = [rest.slice(0, Math.min(UNRELATED, evaluation.limit)), rest.slice(UNRELATED)];

  const learning = new InMemoryLearning(evaluation.describer);
  const captionsOf = (photos: CocoPhoto[]): Promise<string[]> =>
    each("Describing", photos, (photo) => captionBy(learning, photo, evaluation));
  const ciderOf = (captions: string[]): number =>
    mean(captions.map((caption, index) => evaluation.cider(caption, unrelated[index].captions)));
  const before = ciderOf(await captionsOf(unrelated));

  const report = async (): Promise<void> => {
    const elsewhere = await captionsOf(unrelated);
    const rows = [];
    for (const { label, word, unseen } of subjects) {
      const uses = (captions: string[]): number => percent(captions.map((caption) => caption.includes(word)));
      rows.push({
        Word: `${word} (${label})`,
        "Unseen photos": unseen.length,
        "Used on them %": uses(await captionsOf(unseen)),
        "On unrelated %": uses(elsewhere),
        [`On ${otherCats.length} other cats %`]: label === "cat" ? uses(await captionsOf(otherCats)) : NaN,
      });
    }
    const change = `CIDEr on ${unrelated.length} unrelated photos ${before.toFixed(1)} → ${ciderOf(elsewhere).toFixed(1)}`;
    const { exemplars } = await learning.store.read();
    const rolledBack = exemplars.filter(({ outcome }) => outcome === "rolledBack").length;
    printTable(`After ${exemplars.length} corrections (${rolledBack} rolled back): ${change}`, rows);
  };

  for (const { label, phrase, taught } of subjects) {
    await learning.teach(taught, async (photo) => {
      const [text] = naming(photo, label);
      const noun = nounPhrase(text, lexicon.find(text, label)!);
      return [await evaluation.analysis(photo), { caption: sentence(text.replace(noun, phrase)) }];
    });
  }
  await report();
  if (evaluation.limit < CORRECTIONS) return;
  await learning.teach(filler.slice(0, CORRECTIONS - EACH * subjects.length), async (photo) => [
    await evaluation.analysis(photo),
    { caption: feedbackOn(photo, evaluation).caption },
  ]);
  await report();
}
