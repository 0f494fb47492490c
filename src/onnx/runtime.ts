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

type Library = Pick<typeof Ort, "InferenceSession" | "Tensor">;

/** The same wrapper serves onnxruntime-web and onnxruntime-node. */
export function createRuntime(ort: Library, options: Ort.InferenceSession.SessionOptions = {}): Runtime {
  // Apart from the function below, so that a session does not keep its graph's pack alive.
  const wrap = (session: Ort.InferenceSession): Session => ({
    run: async (feeds) => fromOrt(await session.run(toOrt(ort, feeds))),
    release: () => session.release(),
  });
  return async (graph, outputs) => wrap(await ortSession(ort, graph, outputs, options));
}

export function ortSession(
  ort: Library,
  graph: Graph,
  outputs: Record<string, Value>,
  options: Ort.InferenceSession.SessionOptions,
): Promise<Ort.InferenceSession> {
  const { pack } = graph.options;
  const externalData = pack ? [{ path: PACK_PATH, data: pack.bytes }] : [];
  return ort.InferenceSession.create(graph.serialize(outputs), { logSeverityLevel: 3, externalData, ...options });
}

export const toOrt = (ort: Library, feeds: Feeds): Record<string, Ort.Tensor> =>
  mapValues(feeds, ({ data, dims }) => new ort.Tensor(data, dims));

export const fromOrt = (outputs: Record<string, Ort.Tensor>): Weights =>
  mapValues(outputs, ({ data, dims }) => ({ data: data as Float32Array, dims }));
