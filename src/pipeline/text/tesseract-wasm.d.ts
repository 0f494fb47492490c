// The package ships types, but its "exports" hide them.
declare module "tesseract-wasm" {
  export interface OCREngine {
    loadModel(model: ArrayBuffer): void;
    setVariable(name: string, value: string): void;
    loadImage(image: { width: number; height: number; data: Uint8ClampedArray }): void;
    getText(): string;
    getTextBoxes(unit: "word"): { text: string; confidence: number; rect: { left: number; right: number } }[];
  }

  export function createOCREngine(options: { wasmBinary: Uint8Array }): Promise<OCREngine>;
}
