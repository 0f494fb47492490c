// The package ships types, but its "exports" hide them.
declare module "tesseract-wasm" {
  export function createOCREngine(options: { wasmBinary: Uint8Array }): Promise<{
    loadModel(model: ArrayBuffer): void;
    loadImage(image: { width: number; height: number; data: Uint8ClampedArray }): void;
    getTextBoxes(unit: "word" | "line"): {
      text: string;
      confidence: number;
      rect: { left: number; top: number; right: number; bottom: number };
      flags: number;
    }[];
    clearImage(): void;
  }>;
}
