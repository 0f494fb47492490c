import { lowerFirst } from "es-toolkit";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { InMemoryLearning } from "../../src/node/in-memory-learning.ts";
import { modelFiles } from "../../src/node/model-files.ts";
import { readPicture } from "../../src/node/picture-file.ts";
import { nodeRuntime } from "../../src/node/runtime.ts";
import { Describer } from "../../src/pipeline/describe.ts";
import { captionOf, DEFAULT_STYLE } from "../../src/shared/description.ts";

const describer = await Describer.load(nodeRuntime, modelFiles);

async function shot(name, change = (image) => image) {
  const analysis = await describer.analyse(
    await readPicture(await change(sharp(`demo/photos/${name}.jpg`)).toBuffer()),
  );
  const said = await describer.describe(analysis, DEFAULT_STYLE);
  return { analysis, said, ours: captionOf(said) };
}
const mirror = (image) => image.flop();
const [cat, mirroredCat, coffee, mirroredCoffee] = [
  ...[await shot("cat"), await shot("cat", mirror)],
  ...[await shot("coffee"), await shot("coffee", mirror)],
];

async function taught(...corrections) {
  const learning = new InMemoryLearning(describer);
  await learning.teach(corrections, async ([own, feedback]) => ({ ...own, feedback }));
  const hear = async ({ analysis }) => {
    const description = await learning.driver.describe(analysis, DEFAULT_STYLE);
    return description && captionOf(description);
  };
  return { learning, hear };
}

test("a name is said plainly of another shot, beside the kind where it is less sure, and not of another coat", async () => {
  const { learning, hear } = await taught([cat, { caption: "Miso wide awake." }]);
  expect(await hear(mirroredCat)).toMatch(/^(?!.*\bcat\b).*Miso/);
  const half = await shot("cat", (image) =>
    image.extract({ left: 0, top: 0, width: 260, height: 300 }).rotate(20).blur(1),
  );
  expect(await hear(half)).toMatch(/cat that looks like Miso/);
  expect(await hear(await shot("cat", (image) => image.flop().greyscale().linear(0.4, 0)))).toBeUndefined();
  expect(await hear(coffee)).toBeUndefined();

  await learning.deny(half.analysis, half.said, "Miso");
  expect(await hear(half)).toBeUndefined();
  const likeHalf = await shot("cat", (image) =>
    image.extract({ left: 0, top: 20, width: 250, height: 280 }).rotate(17).blur(1),
  );
  expect(await hear(likeHalf)).toBeUndefined();
  expect(await hear(mirroredCat)).toContain("Miso");
});

test("a word for a kind replaces our noun, and a place goes nowhere", async () => {
  const { hear } = await taught(
    [cat, { caption: "A zorvan looking at the camera." }],
    [coffee, { caption: `${coffee.ours.slice(0, -1)} in Trieste.` }],
  );
  expect(await hear(mirroredCat)).toMatch(/^(?!.*\bcat\b).*\bzorvan/);
  expect(await hear(mirroredCoffee)).toBeUndefined();
});

test("a region's label is heard where the sentence is left as it was, and outlives a second correction", async () => {
  const marked = { caption: cat.ours, box: [0, 0, 1, 1], label: "Miso" };
  expect(await (await taught([cat, marked])).hear(cat)).toMatch(/^(?!.*\bcat\b).*Miso/);
  expect(await (await taught([cat, marked], [cat, { caption: "Awake." }])).hear(cat)).toBe("Awake. Marked: Miso.");
});

test.each(["grandma", "おばあちゃん"])("%s, as a person's label, reaches no stranger", async (label) => {
  const [person, stranger] = [await shot("astronaut"), await shot("camera")];
  const { hear } = await taught([person, { caption: person.ours, box: [0.05, 0, 0.75, 1], label }]);
  expect(await hear(await shot("astronaut", mirror))).toContain(`who looks like ${label}`);
  expect(await hear(stranger)).toBeUndefined();
});

test("500 characters of Hindi are learned, and a correction that throws is marked and has no effect elsewhere", async () => {
  const { learning, hear } = await taught([coffee, { caption: "मेज़ पर कॉफ़ी का प्याला। ".repeat(30).slice(0, 500) }]);
  vi.spyOn(console, "error").mockImplementationOnce(() => {});
  vi.spyOn(describer, "analyse").mockRejectedValueOnce(new Error("Unreadable"));
  await learning.teach([cat], async (own) => ({ ...own, feedback: { caption: "Miso wide awake." } }));
  expect((await learning.store.read()).lessons.map(({ outcome }) => outcome)).toEqual(["learned", "failed"]);
  expect([await hear(cat), await hear(mirroredCat)]).toEqual(["Miso wide awake.", undefined]);
});

test("a steady way of wording reaches new pictures, a place that is always named does not, and one use is no habit", async () => {
  const others = [];
  for (const name of ["flower", "pagoda"]) others.push(await shot(name), await shot(name, mirror));
  const habit = (own) => [own, { caption: `Photo: ${lowerFirst(own.ours.split(".")[0])} in Trieste.` }];
  const { hear } = await taught(...[cat, mirroredCat, ...others].map(habit));
  expect(await hear(coffee)).toMatch(/^Photo: (?!.*Trieste).*cup/);
  expect(
    await (await taught(habit(cat), ...others.map((own) => [own, { caption: own.ours }]))).hear(coffee),
  ).toBeUndefined();
});
