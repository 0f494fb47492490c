import { serve } from "../../browser/messages.ts";
import type { Picture } from "../../image/picture.ts";
import { failure } from "../../shared/failure.ts";
import { Priority } from "../../shared/protocol.ts";
import { decode } from "./decode.ts";
import { Host, worded } from "./host.ts";
import { saveCorrection, thumbnailOf } from "./save-correction.ts";

const host = new Host();
const { pictures } = host;

/** The picture last opened in the popup or panel, kept decoded so that its correction saves at once. */
let opened: { key: string; picture: Promise<Picture> } | undefined;
function pictureOf(key: string): Promise<Picture> {
  if (opened?.key !== key) opened = { key, picture: pictures.get(key).encoded().then(decode) };
  return opened.picture;
}

serve("host", {
  describe: async ({ source, wording, priority }, sender) =>
    host.describe(await pictures.admit(source, sender), wording, priority),
});

serve("hostInternal", {
  state: () => host.state(),
  preview: async ({ key }) => thumbnailOf(await pictureOf(key)),
  more: ({ key, told, wording }) =>
    host.withAnalysis(pictures.get(key), Priority.Asked, async (engine) =>
      worded(await engine.more(key, told, wording), wording),
    ),
  ask: ({ key, question, wording }) =>
    host.withAnalysis(pictures.get(key), Priority.Asked, (engine) => engine.ask(key, question, wording)),
  async correct({ key, feedback, original }) {
    if (pictures.get(key).isPrivate) throw failure("failPrivate");
    host.correctionsChanged(await saveCorrection(await pictureOf(key), feedback, original));
  },
  correctionsChanged: () => host.correctionsChanged(true),
});
