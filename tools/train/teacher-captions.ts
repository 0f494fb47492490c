/**
 * The stock model's own short captions of pictures unlike COCO's, where SigLIP agrees with them. Trained on COCO
 * alone, the caption LoRA forgets every other word.
 */
import { compact, memoize, once, takeWhile } from "es-toolkit";
import { sentence, withoutQuotation } from "../../src/english/grammar.ts";
import type { Lexicon, Mention } from "../../src/english/lexicon.ts";
import { nounSpans } from "../../src/english/noun-phrases.ts";
import { generate } from "../../src/models/base/generate.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { each } from "../../src/node/progress.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { LabelScorer, WINDOWS, type LabelScores } from "../../src/pipeline/regions/label-scores.ts";
import { hasSubject, type CaptionedPicture } from "../data/dataset.ts";
import { feedLabelled } from "../data/feed-labels.ts";
import { splitsOf } from "../data/splits.ts";
import { loadLexicon } from "./encodings.ts";
import { windowEmbeddings } from "./labels.ts";
import { teacherEncoding } from "./teacher.ts";
import type { TrainingRun } from "./training-run.ts";

/** A noun must get at least this share of SigLIP's vote in some window. */
const AGREEMENT = 0.001;
/** The first pictures of the set, whose encodings at full resolution the student has made already. */
export const TEACHER_PICTURES = 2000;

export async function captionWithTeacher(run: TrainingRun): Promise<void> {
  const pictures = await captionAll(run);
  console.error(`SigLIP agrees with ${pictures.length} captions`);
}

/** Every picture beyond COCO and Entities that training has a caption for. */
export const modelCaptioned = memoize(async (run: TrainingRun) => [
  ...(await captionAll(run)),
  ...feedLabelled(splitsOf(run.data).training.wild),
]);

async function captionAll(run: TrainingRun): Promise<CaptionedPicture[]> {
  const lexicon = await loadLexicon();
  const scorer = await LabelScorer.load(nodeRuntime, modelFiles, lexicon);
  const model = once(() => CAPTIONER.load(nodeRuntime, modelFiles, { stock: true }));
  const usable = splitsOf(run.data)
    .training.wild.slice(0, TEACHER_PICTURES)
    .filter((picture) => (hasSubject(picture) ? lexicon.nameOf(picture.label) : picture.set === "dishes"));
  const captioned = await each("Captioning with the teacher", usable, async (picture) => {
    const subject = hasSubject(picture) ? lexicon.nameOf(picture.label) : undefined;
    // Told the subject, the teacher words even those things that it would not have known.
    const question = `Describe this picture${subject ? ` of ${lexicon.withArticle(subject)}` : ""} in one short sentence.`;
    const said = await run.cachedText(`teacher-captions/${picture.id}`, async () => {
      const { tokens } = await teacherEncoding(run, picture);
      const { text, complete } = await generate(await model(), tokens, {
        question,
        opening: " A",
        maxTokens: 22,
        stop: /[.,;]/,
      });
      return complete ? text : text.replace(/\s*\S+$/, "");
    });
    const scores = await scorer.score(await windowEmbeddings(run, picture));
    const caption = agreedPart(inCaptionStyle(said, lexicon, subject), scores, lexicon, subject);
    return caption
      ? { ...picture, caption, subject: subject && { name: subject, box: scores.boxOf(subject) } }
      : undefined;
  });
  return compact(captioned) as CaptionedPicture[];
}

/** The teacher writes "A cup is placed on a table" where people write "A cup on a table". */
function inCaptionStyle(said: string, lexicon: Lexicon, subject = ""): string {
  const alive = ["animals", "people"].includes(lexicon.categoryOf(subject || lexicon.mentions(said)[0]?.label));
  const text = `A ${said}`
    .replace(/^A [\w -]*?(?:close[- ]?up|picture|photo|photograph|image|view|shot) of /, "")
    .replace(/ (?:is|are) (?:placed|positioned|located|situated|shown|seen|displayed|visible|kept)\b/g, "")
    .replace(/(?<!that|which|who) (?:is|are)(?= (?:\w{2,}(?:ing|ed)|on|in|at|against)\b)/g, "")
    .replace(/ (?:sits?|rests?|sitting|laying|lying|resting)(?= (?:on|in|atop)\b)/g, (verb) => (alive ? verb : ""));
  // It also gives definitions, brands and figures, which the student cannot see, and speaks of "the image".
  const marked = text.replace(subject, (name) => "x".repeat(name.length));
  const kept = text.slice(
    0,
    / (?:is an? |[A-Z\d"]|(?:in the \w+ )?\w+ (?:the|this) (?:image|picture)\b)/.exec(marked)?.index,
  );
  // An answer that stopped at a comma may end on an adjective.
  return kept.slice(0, Math.max(nounSpans(kept).at(-1)?.end ?? 0, (subject && lexicon.find(kept, subject)?.end) || 0));
}

/** Up to the last noun before the first that SigLIP doubts. Nothing if that leaves out the subject. */
function agreedPart(text: string, scores: LabelScores, lexicon: Lexicon, subject?: string): string | undefined {
  const named = subject ? lexicon.find(text, subject) : undefined;
  const nouns = lexicon.mentions(text);
  const agrees = ({ label, start, end }: Mention): boolean =>
    (named !== undefined && start < named.end && end > named.start) ||
    // The subject takes nearly all of the vote from a table or a field, and the detector checks those in use.
    lexicon.data.detectable.includes(label) ||
    WINDOWS.some((_, window) => scores.share(label, window) >= AGREEMENT);
  const agreed = takeWhile(nouns, agrees);
  const end = agreed.length < nouns.length ? (agreed.at(-1)?.end ?? 0) : text.length;
  const caption = sentence(withoutQuotation(text.slice(0, end)));
  return agreed.length && (!subject || lexicon.find(caption, subject)) ? caption : undefined;
}
