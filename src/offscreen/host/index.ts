import { jpegOf } from "../../browser/canvas.ts";
import { serveJobs } from "../../browser/jobs.ts";
import { serve } from "../../browser/messages.ts";
import { thumbnailOf } from "../../learning/store.ts";
import { Priority } from "../../shared/protocol.ts";
import { inAllLanguages } from "../../shared/settings.ts";
import { correctionCalls } from "./corrections.ts";
import { verify } from "./download.ts";
import { Host } from "./host.ts";

const host = new Host();
const { pictures, translation } = host;

serveJobs({
  async describe({ source, wording, priority }, options, sender) {
    if ("url" in source) host.warmUp();
    const picture = await pictures.add(source, sender);
    const verified = "url" in source && source.sample && (await verify(picture, source.sample));
    return { ...(await host.describe(picture, wording, priority, options)), verified };
  },
  finish: ({ key, wording }, options) => host.describe(pictures.get(key), wording, Priority.Asked, options),
  more: ({ key, told, wording }, { signal }) =>
    host.asked(key, signal, async (engine, turn) =>
      translation.of(await engine.more(key, told, inAllLanguages(wording), turn), wording),
    ),
  ask: ({ key, question: asked, wording, earlier }, { signal }) =>
    host.asked(key, signal, async (engine, turn) => {
      const question = await translation.inEnglish(asked, wording);
      const { exchange, ...answer } = await engine.ask(key, question, inAllLanguages(wording), turn, earlier);
      return { ...(await translation.of(answer, wording)), exchange };
    }),
});

serve("hostInternal", {
  state: () => host.state(),
  preview: async ({ key }) => jpegOf(thumbnailOf(await host.decoded(key))),
  ...correctionCalls(host),
  correctionsChanged: () => host.correctionsChanged(true),
  privateWindowsClosed: () => host.forgetPrivate(),
});
