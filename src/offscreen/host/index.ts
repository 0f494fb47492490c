import { serveJobs } from "../../browser/jobs.ts";
import { serve } from "../../browser/messages.ts";
import type { Picture } from "../../image/picture.ts";
import { failure } from "../../shared/failure.ts";
import { Priority } from "../../shared/protocol.ts";
import { decode } from "./decode.ts";
import { Host, worded } from "./host.ts";
import { jpegThumbnailOf, saveCorrection } from "./save-correction.ts";

const host = new Host();
const { pictures } = host;

/** The picture last opened in the popup or panel, kept decoded so that its correction saves at once. */
let opened: { key: string; picture: Promise<Picture> } | undefined;
function pictureOf(key: string): Promise<Picture> {
  if (opened?.key !== key) opened = { key, picture: pictures.get(key).encoded().then(decode) };
  return opened.picture;
}

serveJobs({
  describe: async ({ source, wording, priority }, options, sender) =>
    host.describe(await pictures.add(source, sender), wording, priority, options),
  more: ({ key, told, wording }, { signal }) =>
    host.withAnalysis(pictures.get(key), Priority.Asked, signal, async (engine) =>
      worded(await engine.more(key, told, wording), wording),
    ),
  ask: ({ key, question }, { signal }) =>
    host.withAnalysis(pictures.get(key), Priority.Asked, signal, (engine) => engine.ask(key, question)),
});

serve("hostInternal", {
  state: () => host.state(),
  preview: async ({ key }) => jpegThumbnailOf(await pictureOf(key)),
  async correct({ key, feedback, original }) {
    if (pictures.get(key).isPrivate) throw failure("failPrivate");
    host.correctionsChanged(await saveCorrection(await pictureOf(key), feedback, original));
  },
  correctionsChanged: () => host.correctionsChanged(true),
});
