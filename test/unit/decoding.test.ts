import * as fc from "fast-check";
import { range, sum } from "es-toolkit";
import { expect, test } from "vitest";
import { KvCache } from "../../src/models/base/kv-cache.ts";
import { mergeTokens } from "../../src/models/base/merge-tokens.ts";
import { layOut } from "../../src/models/base/rows.ts";
import { Sequences } from "../../src/models/base/sequences.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { Graph } from "../../src/onnx/graph.ts";
import { packedLinear } from "../../src/onnx/layers.ts";
import { quantize } from "../../src/onnx/quantize.ts";
import { encodeSafetensors, Safetensors } from "../../src/onnx/safetensors.ts";
import { floats, row, stack, zeros } from "../../src/onnx/tensor.ts";
import { arrangeInTiles } from "../../src/onnx/tiled-pack.ts";
import { guessedTokens } from "../../src/pipeline/caption/guesses.ts";
import { Random } from "../../src/shared/random.ts";
import "./arbitraries.ts";

function noise(seed, ...dims) {
  const random = new Random(seed);
  return floats(
    zeros(...dims).data.map(() => random.between(-1, 1)),
    dims,
  );
}

test("merged tokens stand for all the tokens", () => {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 30 }), fc.integer({ min: 1, max: 20 }), (seed, count, wanted) => {
      const { dims, spans } = mergeTokens(noise(seed, count, 8), wanted);
      expect([dims[0], sum(spans)]).toEqual([Math.min(count, wanted), count]);
    }),
  );
});

test("a token that is unlike the rest stays as it is, in its place", () => {
  const [sky, kite, grass] = [
    [2, 0, 0],
    [0, 3, 0],
    [0, 0, 1],
  ];
  const merged = mergeTokens(stack([sky, sky, sky, kite, grass, grass]), 3);
  expect([[...merged.data], merged.spans]).toEqual([
    [...sky, ...kite, ...grass],
    [3, 1, 2],
  ]);
});

test("a merged row takes the places and the attention of its tokens", () => {
  const embedded = new Float32Array(1);
  const { feeds } = layOut([{ after: [0], rows: [{ embedded, span: 3 }, { embedded }] }], 1);
  expect([...feeds.positions.data]).toEqual([3, 4]);
  expect([...feeds.mask.data].map(Math.exp)).toEqual([1, 3, 0, 1, 3, 1].map((times) => expect.closeTo(times, 5)));
});

/** Its one logit spells the tokens that a row sees, each as the digit at its position. */
function spellingDecoder(runs) {
  return async ({ feeds: { embedded, positions, mask, wanted }, cache }) => {
    runs.push(embedded.dims[0]);
    const fresh = embedded.data.map((digit, index) => digit * 10 ** positions.data[index]);
    const all = [...cache.data, ...fresh];
    const logits = stack([...wanted.data].map((at) => [sum(all.filter((_, seen) => row(mask, at)[seen] === 0))]));
    return { logits, hidden: logits, entries: floats(fresh) };
  };
}

test("each sequence is run once and sees only its own tokens, whatever is guessed beside it", async () => {
  const texts = fc.array(fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 1, maxLength: 5 }), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(texts, texts), { maxLength: 5 }), async (steps) => {
      const [runs, made] = [[], new Set()];
      const sequences = new Sequences(new KvCache(spellingDecoder(runs), { entries: zeros(0, 1), path: [] }));
      const sequenceOf = (digits) =>
        digits.reduce((before, digit) => {
          const next = before.followedBy(digit, [{ embedded: Float32Array.of(digit) }]);
          return made.add(next) && next;
        }, sequences.root);
      for (const [wanted, guesses] of steps) {
        const predictions = await sequences.predict(wanted.map(sequenceOf), guesses.map(sequenceOf));
        expect(predictions.map(({ logits }) => `${logits[0]}`)).toEqual(wanted.map((own) => own.toReversed().join("")));
      }
      expect(sum(runs)).toBeLessThanOrEqual(made.size);
    }),
  );
});

test("a right guess spares a run", async () => {
  const runs = [];
  const sequences = new Sequences(new KvCache(spellingDecoder(runs), { entries: zeros(0, 1), path: [] }));
  const rows = [{ embedded: Float32Array.of(1) }];
  const first = sequences.root.followedBy(1, rows);
  await sequences.predict([first], [first.followedBy(1, rows)]);
  await sequences.predict([first.followedBy(1, rows)], [first.followedBy(2, rows)]);
  expect(runs).toEqual([2]);
});

const WORDS = [" A", " a", " on", " fire", " truck", " person"];
const tokenizer = {
  encode: (text) => text.match(/ \w+/g).map((word) => WORDS.indexOf(word)),
  decode: (ids) => ids.map((id) => WORDS[id]).join(""),
};

test.each([
  ["", "fire truck", " A fire truck", true],
  [" on a", "fire truck", " fire truck", true],
  [" on a fire", "fire truck", " truck", true],
  [" on a fire truck", "fire truck", "", true],
  [" on", "fire truck", "", false],
  ["", "person", " A", false],
])("after “%s”, with the label %s, the guess is “%s”", (said, label, guess, endsLabel) => {
  const pointer = { label, region: { category: label === "person" ? "people" : "vehicles" } };
  const { ids, ...rest } = guessedTokens(said ? tokenizer.encode(said) : [], pointer, !said, tokenizer);
  expect([tokenizer.decode(ids), rest]).toEqual([guess, { endsLabel }]);
});

test.each([false, true])("weights in tiles give the same products (uneven rows: %s)", async (unevenRows) => {
  const x = noise(1, 3, 32);
  const productOn = async (device) => {
    const pack = new Safetensors(encodeSafetensors(quantize("layer", noise(2, 192, 32))));
    const g = new Graph({ pack: device === "wasm" ? arrangeInTiles(pack) : pack, device });
    const session = await nodeRuntime(g, { y: packedLinear(g, g.input("x"), "layer", { unevenRows }) });
    return (await session.run({ x })).y;
  };
  const [tiled, plain] = [await productOn("wasm"), await productOn("cpu")];
  expect(tiled.dims).toEqual(plain.dims);
  expect(Math.max(...range(plain.data.length).map((at) => Math.abs(tiled.data[at] - plain.data[at])))).toBeLessThan(
    1e-5,
  );
});
