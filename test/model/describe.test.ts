import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import sharp from "sharp";
import { afterAll, expect, test } from "vitest";
import { hugePng } from "../fixtures/huge-png.ts";

const folder = mkdtempSync(path.join(tmpdir(), "altogether-"));
afterAll(() => rmSync(folder, { recursive: true }));
const [CAT, COFFEE] = ["cat", "coffee"].map((name) => path.resolve(`demo/photos/${name}.jpg`));

function describeFiles(...options) {
  const { stdout, stderr, status } = spawnSync("node", ["build.mjs", "describe", "--json", ...options], {
    encoding: "utf8",
  });
  return {
    status,
    stderr,
    lines: stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  };
}

async function saved(name, image) {
  await image.toFile(path.join(folder, name));
  return path.join(folder, name);
}

test("one line a file, in order, and a bad file stops no other", () => {
  const { lines, status, stderr } = describeFiles(CAT, "package.json", COFFEE);
  expect(lines.map(({ file }) => file)).toEqual([CAT, "package.json", COFFEE]);
  expect(Object.keys(lines[0])).toEqual(["file", "caption", "imageText", "regions", "ms", "kind", "passages"]);
  expect(lines[0].passages).toEqual([
    { source: "model", topic: "caption", text: lines[0].caption, regionIds: lines[0].regions.map(({ id }) => id) },
  ]);
  expect(lines[0].regions[0]).toMatchObject({
    label: "cat",
    category: "animals",
    words: expect.stringContaining("cat"),
  });
  expect(lines[2].caption).toMatch(/^A.*(cup|coffee).*\.$/);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/package\.json: could not be described: .*format/)]);
});

test("a higher level mentions more, and a level out of range is refused", () => {
  const [short, long] = ["1", "7"].map((level) => describeFiles("--detail", level, COFFEE).lines[0]);
  expect(short.regions.length).toBeLessThan(long.regions.length);
  expect(describeFiles("--detail", "8", COFFEE)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("1 to 7"),
  });
});

test("--more adds the long description, and --ask the answers in order", () => {
  const [line] = describeFiles("--more", "--ask", "Is there a cup?", "--ask", "What colour is the bus?", COFFEE).lines;
  expect(line).toMatchObject({ more: expect.stringMatching(/\n.*main colour/), answers: ["Yes.", "Unsure."] });
  expect(describeFiles("--ask", " ", COFFEE)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--ask takes"),
  });
});

test("blank, dark, blurred and very tall pictures get no invented scene", async () => {
  const files = [
    await saved("blank.png", sharp({ create: { width: 200, height: 200, channels: 3, background: "black" } })),
    await saved("dark.png", sharp(CAT).linear(0.08, 0)),
    await saved("blurred.png", sharp(COFFEE).blur(18)),
    await saved("tall.png", sharp(CAT).extend({ bottom: 3000, extendWith: "mirror" })),
  ];
  const captions = describeFiles(...files).lines.map(({ caption }) => caption);
  expect(captions).toEqual(
    [/blank/, /too dark/, /too blurred/, /very tall.*cat/].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("a wordless icon gets no text, and a word gets its own", async () => {
  const drawn = (name, content) =>
    saved(name, sharp(Buffer.from(`<svg width="400" height="300">${content}</svg>`)).flatten({ background: "white" }));
  const tick = await drawn(
    "tick.png",
    '<path d="M80 160 170 240 320 60" fill="none" stroke="green" stroke-width="30"/>',
  );
  const word = await drawn("word.png", '<text x="40" y="170" font-size="70" font-family="sans-serif">HELLO</text>');
  expect(describeFiles(tick, word).lines.map(({ imageText }) => imageText.toUpperCase())).toEqual([
    "",
    expect.stringMatching(/^HELLO\W?$/),
  ]);
});

test("--teach gives the corrected text to its picture, and the word to one like it", async () => {
  const lesson = path.join(folder, "lesson.jsonl");
  writeFileSync(lesson, `\ufeff${JSON.stringify({ file: CAT, caption: "Miso wide awake." })}\r\n\r\n`);
  const small = await saved("small.webp", sharp(CAT).resize(160));
  const mirrored = await saved("mirrored.jpg", sharp(CAT).flop());
  const [same, alike, other] = describeFiles("--teach", lesson, small, mirrored, COFFEE).lines.map(
    ({ caption }) => caption,
  );
  expect(same).toBe("Miso wide awake.");
  expect(alike).toContain("Miso");
  expect(other).toBe(describeFiles(COFFEE).lines[0].caption);
});

test("a huge picture, and a teaching file that is not UTF-8, are refused by their cause", async () => {
  const [huge, lesson] = ["huge.png", "ansi.jsonl"].map((name) => path.join(folder, name));
  writeFileSync(huge, await hugePng());
  expect(describeFiles(huge).lines[0].error).toMatch(/too large/);
  writeFileSync(lesson, JSON.stringify({ file: COFFEE, caption: "A café." }), "latin1");
  expect(describeFiles("--teach", lesson, COFFEE)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/Save it as UTF-8/),
  });
});

test("the packed command works outside the checkout", { timeout: 300_000 }, () => {
  const tarball = execFileSync("npm", ["pack", "--silent", "--pack-destination", folder], { encoding: "utf8" }).trim();
  writeFileSync(path.join(folder, "package.json"), "{}");
  execFileSync("npm", ["install", "--silent", "--ignore-scripts", "--prefer-offline", `./${tarball}`], { cwd: folder });
  expect(execFileSync("node_modules/.bin/altogether", [CAT], { cwd: folder, encoding: "utf8" })).toMatch(
    /cat\.jpg: .*cat/,
  );
});
