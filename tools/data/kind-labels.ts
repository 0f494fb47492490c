/**
 * The kind of each training picture, and whether it holds legible text. Most sets are all of one kind. For 633
 * pictures of the mixed ones, kind-labels.json says. It is model-labelled, by looking at each picture.
 */
import path from "node:path";
import type { Kind } from "../../src/shared/description.ts";
import type { WildPicture } from "./dataset.ts";
import labels from "./kind-labels.json" with { type: "json" };

export interface KindLabel {
  kind: Kind;
  /** Absent where nobody looked. */
  text?: boolean;
}

const BY_SET: Record<string, KindLabel> = {
  things: { kind: "photo" },
  imagenet: { kind: "photo" },
  dishes: { kind: "photo", text: false },
  charts: { kind: "chart", text: true },
  comics: { kind: "drawing", text: true },
  covers: { kind: "graphic", text: true },
  "app-screenshots": { kind: "screenshot", text: true },
};

const BY_NAME = new Map(
  Object.entries(labels).flatMap(([key, names]) => {
    const [kind, text] = key.split(" ");
    return names.split(" ").map((name) => [name, { kind: kind as Kind, text: Boolean(text) }]);
  }),
);

export const kindLabelOf = ({ set, file }: WildPicture): KindLabel | undefined =>
  BY_SET[set] ?? BY_NAME.get(path.parse(file).name);
