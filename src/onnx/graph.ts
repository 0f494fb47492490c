import { create, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  type AttributeProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from "onnx-buf";
import type { Safetensors } from "./safetensors.ts";
import { floats, type Floats, type Weights } from "./tensor.ts";

/** The name of a tensor in a graph. */
export type Value = string;
type Attributes = Record<string, number | number[] | { float: number } | string>;
/** An input of an operation, and how the output's gradient gives that input's. */
type Derivative = [input: Value, gradient: (outputGradient: Value) => Value];

/** "wasm" is the CPU too, with the pack arranged by tiled-pack.ts. */
export type Device = "cpu" | "wasm" | "gpu";

export interface Parameter {
  dims: number[];
  /** Spread of the random starting values. */
  spread: number;
}

export interface GraphOptions {
  /** The quantised base model. */
  pack?: Safetensors;
  /** Parameters to write into the graph as constants. All others are inputs. */
  frozen?: Weights;
  /** Whether to record derivatives towards the parameters that are inputs. */
  differentiable?: boolean;
  /** The GPU has other operators, and needs its pack arranged by gpu-pack.ts. */
  device?: Device;
}

export const PACK_PATH = "pack";
const CONTRIB = "com.microsoft";
const CONTRIB_OPS = new Set([
  "DynamicQuantizeMatMul",
  "FastGelu",
  "FusedMatMul",
  "MatMulNBits",
  "MultiHeadAttention",
  "QuickGelu",
  "RotaryEmbedding",
]);

/** Writes an ONNX graph, and keeps a tape from which its gradients are written as more nodes. */
export class Graph {
  readonly parameters = new Map<string, Parameter>();
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly inputs = new Map<string, MessageInitShape<typeof ValueInfoProtoSchema>>();
  private readonly constants = new Map<string, MessageInitShape<typeof TensorProtoSchema>>();
  private readonly tape = new Map<Value, Derivative[]>();

  constructor(readonly options: GraphOptions = {}) {}

  input(name: string): Value {
    this.inputs.set(name, valueInfo(name, DataType.FLOAT));
    return name;
  }

  indexInput(name: string): Value {
    this.inputs.set(name, valueInfo(name, DataType.INT32));
    return this.op("Cast", [name], { to: DataType.INT64 });
  }

  parameter(name: string, dims: number[], spread = 0): Value {
    const frozen = this.options.frozen?.[name];
    if (frozen) return this.constant(frozen, name);
    this.parameters.set(name, { dims, spread });
    if (this.options.differentiable && !this.tape.has(name)) this.tape.set(name, []);
    return this.input(name);
  }

  constant({ data, dims }: Floats, name = `constant${this.constants.size}`): Value {
    const rawData = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
    this.constants.set(name, { name, dims: dims.map(BigInt), dataType: DataType.FLOAT, rawData });
    return name;
  }

  scalar(value: number): Value {
    return this.constant(floats([value], []), `float:${value}`);
  }

  integers(values: number | number[]): Value {
    const name = `integers:${JSON.stringify(values)}`;
    const dims = Array.isArray(values) ? [BigInt(values.length)] : [];
    this.constants.set(name, { name, dims, dataType: DataType.INT64, int64Data: [values].flat().map(BigInt) });
    return name;
  }

  /** A tensor of the base model. It stays in the pack, and the runtime reads it from there. */
  packed(name: string): Value {
    const { dtype, shape, offset, length } = this.options.pack!.locate(name);
    const dataType = { I8: DataType.INT8, U8: DataType.UINT8, F32: DataType.FLOAT }[dtype];
    if (!dataType) throw new Error(`The tensor ${name} is ${dtype}, and graphs read only I8, U8 and F32`);
    this.constants.set(name, {
      name,
      dims: shape.map(BigInt),
      dataType,
      dataLocation: DataLocation.EXTERNAL,
      externalData: Object.entries({ location: PACK_PATH, offset, length }).map(([key, value]) => ({
        key,
        value: String(value),
      })),
    });
    return name;
  }

  op(type: string, inputs: Value[], attributes: Attributes = {}): Value {
    return this.multiOp(type, inputs, 1, attributes)[0];
  }

  multiOp(opType: string, input: Value[], outputs: number, attributes: Attributes = {}): Value[] {
    const output = Array.from({ length: outputs }, (_, index) => `${opType}${this.nodes.length}.${index}`);
    const domain = CONTRIB_OPS.has(opType) ? CONTRIB : "";
    this.nodes.push({ opType, domain, input, output, attribute: Object.entries(attributes).map(attribute) });
    return output;
  }

  toFloat(value: Value): Value {
    return this.op("Cast", [value], { to: DataType.FLOAT });
  }

  /** Whether a gradient must flow through this value. */
  tracks(value: Value): boolean {
    return this.tape.has(value);
  }

  record(output: Value, ...derivatives: Derivative[]): Value {
    const needed = derivatives.filter(([input]) => this.tracks(input));
    if (needed.length) this.tape.set(output, needed);
    return output;
  }

  /** Reverse-mode differentiation: the gradient of a scalar for each parameter, by the parameter's name. */
  gradients(loss: Value): Record<string, Value> {
    const terms = new Map<Value, Value[]>([[loss, [this.scalar(1)]]]);
    const gradients: Record<string, Value> = {};
    for (const [value, derivatives] of [...this.tape].reverse()) {
      const total = terms.get(value)?.reduce((a, b) => this.op("Add", [a, b]));
      if (!total) continue;
      if (this.parameters.has(value)) gradients[value] = total;
      for (const [input, gradient] of derivatives) terms.set(input, [...(terms.get(input) ?? []), gradient(total)]);
    }
    return gradients;
  }

  serialize(outputs: Record<string, Value>): Uint8Array {
    const named = Object.entries(outputs).map(([name, value]) => ({
      opType: "Identity",
      input: [value],
      output: [name],
    }));
    const model = create(ModelProtoSchema, {
      irVersion: 10n,
      opsetImport: [{ version: 21n }, { domain: CONTRIB, version: 1n }],
      graph: {
        name: "altogether",
        node: [...this.nodes, ...named],
        input: [...this.inputs.values()],
        initializer: [...this.constants.values()],
        output: Object.keys(outputs).map((name) => valueInfo(name, DataType.FLOAT)),
      },
    });
    return toBinary(ModelProtoSchema, model);
  }
}

function valueInfo(name: string, elemType: DataType): MessageInitShape<typeof ValueInfoProtoSchema> {
  return { name, type: { value: { case: "tensorType", value: { elemType } } } };
}

function attribute([name, value]: [string, Attributes[string]]): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === "number") return { name, type: AttributeType.INT, i: BigInt(value) };
  if (typeof value === "string") return { name, type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  return { name, type: AttributeType.FLOAT, f: value.float };
}
