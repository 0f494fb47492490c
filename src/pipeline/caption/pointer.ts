/** How the decoder is told what to mention. Training and generation both build their rows here. */
import { area } from "../../image/geometry.ts";
import type { Row } from "../../models/base/rows.ts";
import type { Tokenizer, VisionLanguageModel } from "../../models/base/vision-language.ts";
import { oneHot } from "../../onnx/tensor.ts";
import { CATEGORIES } from "../../shared/description.ts";
import { MAX_DETAIL } from "../../shared/limits.ts";
import { nameOf, type Region } from "../regions/region.ts";

/** A pointer without a label leaves the naming to the decoder; one without a region, the choice too. */
export interface Pointer {
  region?: Pick<Region, "box" | "category" | "features" | "count" | "several">;
  label?: string;
}

/** How many regions are left to mention, this one included; or 0 for a lone noun phrase. */
export type Remaining = number;
export const LONE_PHRASE: Remaining = 0;

enum Role {
  Word,
  Label,
  Pointer,
}

export class PointerRows {
  /** Ends the words for one region. A line break is free for this, and the model already knows it as an ending. */
  readonly next: number;
  readonly end: number;

  readonly tokenizer: Tokenizer;

  constructor(private readonly model: Pick<VisionLanguageModel, "tokenizer" | "prompt">) {
    this.tokenizer = model.tokenizer;
    [this.next] = this.tokenizer.encode("\n");
    [this.end] = this.tokenizer.encode(".");
  }

  prompt(): Row[] {
    return this.model.prompt().map((id) => ({ embedded: this.tokenizer.embed(id), cues: [] }));
  }

  word(id: number, remaining: Remaining): Row {
    return { embedded: this.tokenizer.embed(id), cues: countdown(Role.Word, remaining) };
  }

  /** The label is spelt out token by token, so the decoder can copy words that training never showed it. */
  pointAt({ region, label }: Pointer, remaining: Remaining): Row[] {
    const ids = label ? this.tokenizer.encode(` ${label}`) : [this.next];
    const spelling = ids
      .slice(0, -1)
      .map((id) => ({ embedded: this.tokenizer.embed(id), cues: countdown(Role.Label) }));
    const place = region
      ? [
          ...oneHot(CATEGORIES.indexOf(region.category), CATEGORIES.length),
          ...region.box,
          Math.sqrt(area(region.box)),
          ...oneHot(Math.min(region.count, 4) - 1, 4),
        ]
      : [];
    const cues = [...countdown(Role.Pointer, remaining), ...place];
    return [...spelling, { embedded: this.tokenizer.embed(ids.at(-1)!), cues, features: region?.features }];
  }
}

/** One-hot cues: the row's role, then how many regions remain, in separate slots for words and pointers. */
function countdown(role: Role, remaining = -1): number[] {
  const slots = MAX_DETAIL + 1;
  const slot = remaining < 0 ? -1 : Math.min(remaining, MAX_DETAIL) + (role === Role.Pointer ? slots : 0);
  return [...oneHot(role, 3), ...oneHot(slot, 2 * slots)];
}

export const pointerTo = (region: Region): Pointer => ({ region, label: nameOf(region) });
