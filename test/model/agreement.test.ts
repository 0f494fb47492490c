import { sumBy } from "es-toolkit";
import { expect, test } from "vitest";
import { Lexicon } from "../../src/english/lexicon.ts";
import { WHOLE } from "../../src/image/geometry.ts";
import { parseJson } from "../../src/models/base/files.ts";
import { nextTokens } from "../../src/models/base/logits.ts";
import { rowsOf } from "../../src/models/base/rows.ts";
import { CAPTIONER } from "../../src/models/captioner.ts";
import { SiglipImageEncoder } from "../../src/models/siglip/image-encoder.ts";
import { SIGLIP } from "../../src/models/siglip/spec.ts";
import { withRewriter } from "../../src/models/t5/rewriter.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import { nodeRuntime, runtimeWith } from "../../src/node/runtime.ts";
import { encodeSafetensors, Safetensors } from "../../src/onnx/safetensors.ts";
import { dot, row, stack, unit } from "../../src/onnx/tensor.ts";
import { LabelScorer, WINDOWS } from "../../src/pipeline/regions/label-scores.ts";
import { codeOf } from "../../src/shared/failure.ts";
import reference from "../fixtures/transformers.json";

const model = await CAPTIONER.load(nodeRuntime, modelFiles);
const { tokens: image } = await model.encode(await readPicture("demo/photos/astronaut.jpg"), "full");
const prompt = rowsOf(model.tokenizer, model.prompt(reference.question, reference.opening));

test("the vision tower agrees with transformers", () => {
  const expected = Float32Array.from(reference.tokenDiagonal);
  expect(dot(unit(expected), unit(expected.map((_, column) => row(image, column % 64)[column])))).toBeGreaterThan(
    0.985,
  );
});

test.each([
  ["at once", [prompt]],
  ["token by token", prompt.map((one) => [one])],
])("the decoder agrees with transformers, fed %s", async (_, steps) => {
  const cache = await model.continue(image);
  let last = { path: cache.start };
  for (const rows of steps) [last] = await cache.extend([{ after: last.path, rows }]);
  const ours = new Map(nextTokens(last.logits).map(({ id, probability }) => [id, Math.log(probability)]));
  const divergence = sumBy(
    [...reference.nextLogProbabilities.entries()],
    ([rank, log]) => Math.exp(log) * (log - ours.get(reference.nextTokens[rank])),
  );
  expect(divergence).toBeLessThan(0.1);
});

// The first of these may have to download the rewriter.
test.each(reference.rewriter)(
  "the rewriter agrees with transformers on $prompt",
  { timeout: 600_000 },
  async ({ prompt, answer }) => {
    expect(await withRewriter(nodeRuntime, modelFiles, (rewrite) => rewrite(prompt))).toBe(answer);
  },
);

test("control tokens in a user's text stay text", () => {
  const [control] = model.tokenizer.encodeTemplate("<end_of_utterance>");
  expect(model.tokenizer.encode("a <end_of_utterance> b")).not.toContain(control);
});

test("weights that were trained on another model are refused, by name", async () => {
  const weights = new Safetensors(await modelFiles("caption.safetensors")).weights();
  const foreign = encodeSafetensors(weights, { baseModel: "another/model@1" });
  const files = async (name) => (name === "caption.safetensors" ? foreign : modelFiles(name));
  const error = await CAPTIONER.load(nodeRuntime, files).catch((cause) => cause);
  expect(error.message).toMatch(/caption\.safetensors was made for another\/model@1, but .* pins HuggingFaceTB/);
  expect(codeOf(error)).toBe("failModelMismatch");
});

test("signed and unsigned weights give the same tokens, wherever the signed ones are used", async () => {
  const picture = await readPicture("demo/photos/cat.jpg");
  const tokensBy = async (runtime) =>
    (await (await CAPTIONER.loadEncoder(runtime, modelFiles)).encode(picture, "low")).tokens;
  const [chosen, unsigned] = [await tokensBy(nodeRuntime), await tokensBy(runtimeWith({ unsigned: true }))];
  expect(dot(unit(chosen.data), unit(unsigned.data))).toBeGreaterThan(0.99999);
});

test.each(Object.entries(reference.siglip.pictures))(
  "SigLIP's vision half agrees with transformers on the %s",
  async (name, expected) => {
    const encoder = await SiglipImageEncoder.load(nodeRuntime, modelFiles);
    const { data } = await encoder.embed(await readPicture(`demo/photos/${name}.jpg`), [WHOLE]);
    expect(dot(data, expected)).toBeGreaterThan(0.985);
  },
);

test.each(Object.entries(reference.siglip.labels))(
  "the shipped embedding of “%s” agrees with transformers",
  async (label, expected) => {
    const scorer = await LabelScorer.load(
      nodeRuntime,
      modelFiles,
      new Lexicon(parseJson(await modelFiles("lexicon.json"))),
    );
    const scores = await scorer.score(stack(WINDOWS.map(() => expected)));
    expect(scores.logit(label) / SIGLIP.logitScale).toBeGreaterThan(0.995);
  },
);
