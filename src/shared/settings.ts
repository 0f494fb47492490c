import { DEFAULT_DETAIL } from "./limits.ts";

export const MODES = ["auto", "request", "off"] as const;
export const AUGMENTATIONS = ["text", "picture", "joint"] as const;
export type Augmentation = (typeof AUGMENTATIONS)[number];
export const CUES = ["none", "sound", "speech"] as const;

/** Stored under "settings". Only what the user changed is kept, so any missing field means its default. */
export interface Settings {
  detail: number;
  guessGender: boolean;
  shortMarker: boolean;
  /** How to tell the reader that the focused picture is ready. */
  cue: (typeof CUES)[number];
  translate: boolean;
  /** The kinds of variant made for a new correction. */
  augment: Augmentation[];
}

/** Stored under "site:HOST", in the same way. */
export interface SiteSettings {
  detail?: number;
  mode?: (typeof MODES)[number];
}

/** What holds in one tab. */
export type Preferences = Settings & Required<SiteSettings>;

export const DEFAULT_SETTINGS: Settings = {
  detail: DEFAULT_DETAIL,
  guessGender: false,
  shortMarker: false,
  cue: "none",
  translate: false,
  // docs/evaluation.md has the reasons.
  augment: ["picture", "joint"],
};

export function siteOf(url = ""): string {
  const parsed = URL.parse(url);
  return parsed?.hostname.replace(/^www\./, "") || (parsed?.protocol ?? "");
}
