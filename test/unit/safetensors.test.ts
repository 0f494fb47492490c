import { expect, test } from "vitest";
import { encodeSafetensors, Safetensors } from "../../src/onnx/safetensors.ts";

/** A file with one tensor of these 16-bit patterns, marked as `dtype`. */
function fileOf(dtype, ...bits) {
  const bytes = Buffer.from(encodeSafetensors({ x: { data: Uint16Array.from(bits), dims: [bits.length] } }));
  bytes.write(JSON.stringify(dtype).padEnd(6), bytes.indexOf('"BF16"'));
  return new Safetensors(bytes);
}

test("the same bits are read as the type that the file names", () => {
  expect([...fileOf("F16", 0x3c00, 0xc000).floats("x").data]).toEqual([1, -2]);
  expect([...fileOf("BF16", 0x3c00, 0xc000).floats("x").data]).toEqual([2 ** -7, -2]);
});

test("a type that is no float is refused", () => {
  expect(() => fileOf("I16", 1).floats("x")).toThrow("x is I16");
});
