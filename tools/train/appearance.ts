/** Trains the network that tells kinds of picture, and notices text, blur, children and heads that are cut off. */
import { compact, meanBy } from "es-toolkit";
import type { Lexicon } from "../../src/english/lexicon.ts";
import { namesChild } from "../../src/english/words.ts";
import type { Picture } from "../../src/image/picture.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { each } from "../../src/node/progress.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { Graph } from "../../src/onnx/graph.ts";
import { binaryCrossEntropy, crossEntropy } from "../../src/onnx/losses.ts";
import { add } from "../../src/onnx/ops.ts";
import { floats, ints } from "../../src/onnx/tensor.ts";
import { appearanceInputs, appearanceNetwork, TRAITS } from "../../src/pipeline/analysis/appearance.ts";
import { LabelScorer } from "../../src/pipeline/regions/label-scores.ts";
import { KINDS, type Kind } from "../../src/shared/description.ts";
import { Random } from "../../src/shared/random.ts";
import { blurred, lettered } from "../data/altered.ts";
import { annotate, type Annotation } from "../data/annotations.ts";
import { checklistOf, WRITING } from "../data/checklist.ts";
import { hasSubject, showsPeople, viewOfPhoto, type AnyPhoto, type WildPicture } from "../data/dataset.ts";
import { framingsOf } from "../data/framings.ts";
import { kindLabelOf } from "../data/kind-labels.ts";
import { splitsOf } from "../data/splits.ts";
import { Encodings, loadLexicon } from "./encodings.ts";
import { windowEmbeddings } from "./labels.ts";
import { dropChannels } from "./regions.ts";
import type { TrainingRun } from "./training-run.ts";

type Traits = Partial<Record<(typeof TRAITS)[number], number>>;

interface Example {
  photo: AnyPhoto | WildPicture;
  picture?(): Promise<Picture>;
  kind: Kind;
  /** Those that are known. */
  traits: Traits;
}

/** These count several times. */
const RARE: Kind[] = ["drawing", "logo"];
const ALTERED = 90;
/** Of the sets that hold only photos. The first pictures of a split have their encodings already. */
const PHOTOS = { coco: 700, entities: 300, wild: 500 };

export async function trainAppearance(run: TrainingRun): Promise<void> {
  const [encodings, lexicon] = [await Encodings.open(run), await loadLexicon()];
  const scorer = await LabelScorer.load(nodeRuntime, modelFiles, lexicon);
  const items = await each(
    "Encoding",
    examplesOf(run, lexicon),
    async ({ photo, picture = () => viewOfPhoto(photo), kind, traits }) => {
      const [{ patches }, embeddings] = [
        await encodings.of(photo.id, picture),
        await windowEmbeddings(run, photo, picture),
      ];
      const known = { blurred: 0, ...traits };
      return {
        ...appearanceInputs(patches, embeddings, await scorer.score(embeddings)),
        patches,
        kind: ints([KINDS.indexOf(kind)], [1, 1]),
        targets: floats(TRAITS.map((trait) => known[trait] ?? 0)),
        weights: floats(TRAITS.map((trait) => Number(known[trait] !== undefined))),
      };
    },
  );

  const graph = new Graph({ differentiable: true });
  const { kinds, traits } = appearanceNetwork(graph, CAPTIONER.spec.sizes);
  const weights = await run.fit({
    name: "appearance",
    graph,
    loss: add(
      graph,
      crossEntropy(graph, kinds, graph.indexInput("kind"), graph.scalar(1)),
      binaryCrossEntropy(graph, traits, graph.input("targets"), graph.input("weights")),
    ),
    items: items.flatMap((item) => Array<typeof item>(RARE.includes(KINDS[item.kind.data[0]]) ? 4 : 1).fill(item)),
    feeds: (feeds, random) => ({ ...feeds, patches: dropChannels(structuredClone(feeds.patches), random) }),
    epochs: 4,
    batch: 8,
    rate: 1.5e-3,
    decay: 0.3,
  });
  await run.publish("appearance.safetensors", weights);
}

function examplesOf(run: TrainingRun, lexicon: Lexicon): Example[] {
  const { coco, entities, wild } = splitsOf(run.data).training;
  const labelled = wild.flatMap((photo, index): Example[] => {
    const { kind, text } = kindLabelOf(photo) ?? {};
    const wanted = kind && (text !== undefined || index < PHOTOS.wild);
    // Photos of one thing are stored small, and so are soft. In all of these, few heads are cut off.
    const own = { cutOff: 0, soft: hasSubject(photo) ? undefined : 0 };
    return wanted ? [{ photo, kind, traits: { ...own, text: text === undefined ? undefined : Number(text) } }] : [];
  });
  const captioned = [...coco.slice(0, PHOTOS.coco), ...entities.slice(0, PHOTOS.entities)].map((photo): Example => {
    const seen = checklistOf(photo);
    const namesAChild = ({ text, mentions }: Annotation["captions"][number]): number =>
      Number(mentions.some(({ start, end }) => namesChild(text.slice(start, end))));
    // Plainly a child is one that most of the people who wrote its captions took for one.
    const child = Number(meanBy(annotate(photo, lexicon).captions, namesAChild) > 0.5);
    const own = "boxes" in photo && { soft: 0, cutOff: showsPeople(photo) ? undefined : 0 };
    return { photo, kind: "photo", traits: { ...own, text: seen && Number(seen.includes(WRITING)), child } };
  });
  const altered = coco.slice(-3 * ALTERED).map((source, index): Example => {
    const [photo, random] = [{ ...source, id: `${source.id}-altered-${run.seed}` }, new Random(run.seed + index)];
    const file = source.file!;
    const variants: Pick<Example, "picture" | "traits">[] = [
      { picture: () => lettered(file, coco[index].captions.join(" "), random), traits: { text: 1 } },
      { picture: () => blurred(file, random.between(8, 20), random), traits: { blurred: 1, soft: 1, text: 0 } },
      // A soft picture can still be described.
      { picture: () => blurred(file, random.between(2, 4.5), random), traits: { soft: 1 } },
    ];
    return { photo, kind: "photo", ...variants[index % 3] };
  });
  const random = new Random(run.seed);
  const reframed = compact(coco.map((photo) => framingsOf(photo, random))).flatMap(({ cut, whole }) =>
    [whole, cut].map((photo, cutOff): Example => ({ photo, kind: "photo", traits: { cutOff } })),
  );
  return [...labelled, ...captioned, ...altered, ...reframed];
}
