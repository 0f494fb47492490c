import { mapValues } from "es-toolkit";
import type * as Ort from "onnxruntime-common";
import { PACK_PATH, type Graph, type Value } from "./graph.ts";
import type { Tensor, Weights } from "./tensor.ts";

export type Feeds = Record<string, Tensor>;

export interface Session {
  run(feeds: Feeds): Promise<Weights>;
  release(): Promise<void>;
}

/** Turns a graph and its named outputs into something that runs. */
export type Runtime = (graph: Graph, outputs: Record<string, Value>) => Promise<Session>;

/** The same wrapper serves onnxruntime-web and onnxruntime-node. */
export function createRuntime(
  ort: Pick<typeof Ort, "InferenceSession" | "Tensor">,
  options: Ort.InferenceSession.SessionOptions = {},
): Runtime {
  const wrap = (session: Ort.InferenceSession): Session => ({
    async run(feeds) {
      const outputs = await session.run(mapValues(feeds, ({ data, dims }) => new ort.Tensor(data, dims)));
      return mapValues(outputs, ({ data, dims }) => ({ data: data as Float32Array, dims }));
    },
    release: () => session.release(),
  });
  return async (graph, outputs) => {
    const { pack } = graph.options;
    const externalData = pack ? [{ path: PACK_PATH, data: pack.bytes }] : [];
    return wrap(
      await ort.InferenceSession.create(graph.serialize(outputs), { logSeverityLevel: 3, externalData, ...options }),
    );
  };
}
