/** What Altogether says of a picture, as it crosses from the pipeline to every interface. */
import type { Box } from "../image/geometry.ts";
import { DEFAULT_DETAIL } from "./limits.ts";

export const KINDS = ["photo", "graphic", "screenshot", "chart", "logo", "drawing"] as const;
export type Kind = (typeof KINDS)[number];

/** In the order in which the ordering rules look for a place to start. */
export const CATEGORIES = ["people", "animals", "instruments", "vehicles", "other", "clothing", "bodyparts"] as const;
export type Category = (typeof CATEGORIES)[number];

/** Unique within a picture, and the same each time that the picture is analysed. */
export type RegionId = string;

export interface MentionedRegion {
  id: RegionId;
  box: Box;
  category: Category;
  label: string;
  /** The noun phrase that names it. */
  words: string;
  /** Whether the label is the user's own word. */
  taught?: boolean;
}

export const GAP = "[…]";

export interface Passage {
  /** Whose words these are. "picture" is a quotation of its text, and "author" the page's alt text. */
  source: "model" | "picture" | "user" | "author";
  /**
   * A note says what part of the picture is described, a list names things beyond the caption, and a guess one that may be there.
   * A long description is made of details and quotations. `text` is the reading of the whole picture.
   */
  topic: "note" | "caption" | "title" | "list" | "guess" | "detail" | "layout" | "quotation" | "text" | "answer";
  /** A quotation has a line break wherever the picture has one, and `GAP` for words that could not be read. */
  text: string;
  /** BCP 47, for a quotation whose language is known. */
  language?: string;
  regionIds: RegionId[];
  /** Which step of the long description it is from. */
  step?: number;
}

/** What the reader has heard so far, which "Describe more" goes on from. */
export type Told = Passage[];

/** A question and its answer, in English. */
export interface Exchange {
  question: string;
  answer: string;
}

export type UnsureReason =
  /** The picture itself is poor. */
  | "dark"
  | "blurred"
  /** Neither model is sure of the subject, or the decoder of its answer. */
  | "lowProbability"
  /** A question is about something that the detector does not see. */
  | "notDetected"
  /** The decoder denies something that the detector sees. */
  | "contradicted"
  /** The answer would be words or a figure, and no such thing was read in the picture. */
  | "notPrinted"
  /** It would be a guess at who someone is. */
  | "identity";

/** What someone about to post a photo would want to know. `cutOff` is a head that the frame cuts. */
export const DEFECTS = ["blurred", "dark", "cutOff"] as const;
export type Defect = (typeof DEFECTS)[number];

export interface Description {
  kind: Kind;
  /** In the order in which they are spoken. */
  passages: Passage[];
  regions: MentionedRegion[];
  unsure?: UnsureReason;
  defects?: Defect[];
}

/** A description before it is assembled. */
export type Parts = Omit<Description, "kind">;

/** An answer, with what to pass along with the next question. */
export type Answered = Description & { exchange: Exchange };

export interface Style {
  detail: number;
  guessGender: boolean;
  /** BCP 47: the languages in which to read the picture's text, beside English. */
  languages: string[];
}

export const DEFAULT_STYLE: Style = { detail: DEFAULT_DETAIL, guessGender: false, languages: [] };

/** For work that takes long enough to show part of it early, or to call it off. */
export interface JobOptions {
  signal?: AbortSignal;
  /** Gets all that is ready so far. */
  onPartial?(description: Description): void;
}

export function passage(
  source: Passage["source"],
  topic: Passage["topic"],
  text: string,
  regions: { id: RegionId }[] = [],
): Passage {
  return { source, topic, text, regionIds: regions.map(({ id }) => id) };
}

const joined = (passages: Passage[]): string => passages.map(({ text }) => text).join(" ");

/** Everything but the reading of the picture's text. */
export const captionOf = ({ passages }: Pick<Description, "passages">): string =>
  joined(passages.filter(({ topic }) => topic !== "text"));

export const quotationsOf = ({ passages }: Pick<Description, "passages">): Passage[] =>
  passages.filter(({ topic }) => topic === "text");

export const imageTextOf = (description: Pick<Description, "passages">): string =>
  quotationsOf(description)
    .map(({ text }) => text)
    .join("\n");
