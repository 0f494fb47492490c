/** The calls by which the popup and the panel correct a picture. */
import type { Handlers } from "../../browser/messages.ts";
import type { Description } from "../../shared/description.ts";
import { failure } from "../../shared/failure.ts";
import { changeCorrection } from "../../storage/corrections.ts";
import type { Seen } from "../../storage/feedback.ts";
import type { Host } from "./host.ts";

/** Its tagger is slow to load, and most starts of the host never need it. */
const storage = (): Promise<typeof import("../../storage/feedback.ts")> => import("../../storage/feedback.ts");

type Calls = Pick<Handlers<"hostInternal">, "earlierFeedback" | "correct" | "deny" | "decide" | "undo">;

export function correctionCalls(host: Host): Calls {
  const seen = async (key: string, said: Description): Promise<Seen> => {
    if (host.pictures.get(key).isPrivate) throw failure("failPrivate");
    return { picture: await host.decoded(key), said };
  };
  /** Anything but a first correction may take words away. */
  const announced = <Result>(result: Result, withdrawn = true): Result => {
    host.correctionsChanged(withdrawn);
    return result;
  };
  return {
    earlierFeedback: async ({ key, original }) => (await storage()).earlierFeedback(await seen(key, original)),
    async correct({ key, feedback, original }) {
      const saved = await (await storage()).saveFeedback(await seen(key, original), feedback);
      return announced(saved, Boolean(saved.before));
    },
    deny: async ({ key, word, original }) =>
      announced(await (await storage()).saveDenial(await seen(key, original), word)),
    decide: async ({ id, word }) => announced(void (await changeCorrection(id, (stored) => ({ ...stored, word })))),
    undo: async (saved) => announced(await (await storage()).undoSave(saved)),
  };
}
