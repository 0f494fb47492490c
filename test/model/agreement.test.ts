import { sumBy } from "es-toolkit";
import { expect, test } from "vitest";
import { nextTokens } from "../../src/models/smolvlm/model.ts";
import { withRewriter } from "../../src/models/t5/rewriter.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { dot, row, unit } from "../../src/onnx/tensor.ts";
import { Describer } from "../../src/pipeline/describe.ts";
import reference from "../fixtures/transformers.json";

const { encoder, language } = await Describer.load(nodeRuntime, modelFiles);
const { tokens: image } = await encoder.study(await readPicture("demo/photos/astronaut.jpg"));
const prompt = language.plainRows(
  language.tokens.ofPrompt(
    `<fake_token_around_image>${reference.question}<end_of_utterance>\nAssistant:${reference.opening}`,
  ),
);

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
  const context = await language.about(image);
  let last = { path: context.start };
  for (const rows of steps) [last] = await context.extend([{ after: last.path, rows }]);
  const ours = new Map(nextTokens(last.logits).map(({ id, probability }) => [id, Math.log(probability)]));
  const divergence = sumBy(
    [...reference.nextLogProbabilities.entries()],
    ([rank, log]) => Math.exp(log) * (log - ours.get(reference.nextTokens[rank])),
  );
  expect(divergence).toBeLessThan(0.1);
});

test.each(reference.rewriter)("the rewriter agrees with transformers on $prompt", async ({ prompt, answer }) => {
  expect(await withRewriter(nodeRuntime, modelFiles, (rewrite) => rewrite(prompt))).toBe(answer);
});

test("control tokens in a user's text stay text", () => {
  const [control] = language.tokens.ofPrompt("<end_of_utterance>");
  expect(language.tokens.of("a <end_of_utterance> b")).not.toContain(control);
});
