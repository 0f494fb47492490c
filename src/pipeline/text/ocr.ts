/** Tesseract, as a reader of single lines. */
import { createOCREngine, type OCREngine } from "tesseract-wasm";
import type { ModelFiles } from "../../models/base/files.ts";
import type { OcrModel } from "../../shared/languages.ts";
import { isRightToLeft } from "./combine.ts";
import { pictureOf } from "./grey.ts";
import type { Strip } from "./strip.ts";
import { blankSettings, dictionaryOf, type Dictionary } from "./traineddata.ts";
import type { Word } from "./word.ts";

/** Each engine holds one model, in a heap of its own that only garbage collection frees. */
const ENGINES = 5;
/** The whole image is one line, and it is already black on white. */
const SETTINGS = {
  tessedit_pageseg_mode: "7",
  tessedit_do_invert: "0",
  user_defined_dpi: "300",
  preserve_interword_spaces: "1",
};

type Loaded = { engine: OCREngine; dictionary: Dictionary };

export class Ocr {
  /** The one used last comes last. */
  private readonly engines = new Map<OcrModel, Promise<Loaded>>();

  constructor(private readonly files: ModelFiles) {}

  /** The words in the order in which they are read. */
  async read(strip: Strip, model: OcrModel): Promise<Word[]> {
    const { engine } = await this.engine(model);
    engine.loadImage(pictureOf(strip));
    // Loading an image puts the page mode back to its default.
    for (const [name, value] of Object.entries(SETTINGS)) engine.setVariable(name, value);
    const found = engine.getTextBoxes("word");
    // Some scripts come a character at a time, and only the whole text shows where the spaces are.
    let rest = visible(engine.getText());
    // From the right, it leaves out the last space.
    const showsSpaces = !isRightToLeft([{ text: rest }]);
    const words = found.map(({ text: raw, confidence, rect }, index): Word => {
      const text = visible(raw).trim();
      const glued = index > 0 && rest.startsWith(text) && showsSpaces;
      rest = rest.trimStart().slice(text.length);
      return { text, confidence, glued, box: strip.boxOf(rect.left, rect.right) };
    });
    return words.filter(({ text }) => text);
  }

  async dictionary(model: OcrModel): Promise<Dictionary> {
    return (await this.engine(model)).dictionary;
  }

  private engine(model: OcrModel): Promise<Loaded> {
    const engine = this.engines.get(model) ?? this.load(model);
    this.engines.delete(model);
    this.engines.set(model, engine);
    if (this.engines.size > ENGINES) this.engines.delete([...this.engines.keys()][0]);
    return engine.catch((error: unknown) => {
      this.engines.delete(model);
      throw error;
    });
  }

  private async load(model: OcrModel): Promise<Loaded> {
    const unpacked = new Blob([await this.files(`ocr-${model}.gz`)])
      .stream()
      .pipeThrough(new DecompressionStream("gzip"));
    const engine = await createOCREngine({ wasmBinary: await this.files("ocr.wasm") });
    const bytes = await new Response(unpacked).arrayBuffer();
    blankSettings(bytes);
    engine.loadModel(bytes);
    return { engine, dictionary: dictionaryOf(bytes) };
  }
}

/** Without the marks for direction that Tesseract adds. */
const visible = (text: string): string => text.replace(/[\u200e\u200f]/g, "");
