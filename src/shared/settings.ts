import { compact, pick, union, uniq } from "es-toolkit";
import type { Style } from "./description.ts";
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
  /** A "Describe more" button after each picture, which a reading cursor can press. */
  moreButtons: boolean;
  /** How to tell the reader that the focused picture, or the last on screen, is ready. */
  cue: (typeof CUES)[number];
  translate: boolean;
  /** BCP 47: languages to read in pictures, beside the browser's and the page's. */
  addedLanguages: string[];
  /** The kinds of variant made for a new correction. */
  augment: Augmentation[];
}

/** Stored under "site:HOST", in the same way. */
export interface SiteSettings {
  detail?: number;
  mode?: (typeof MODES)[number];
}

export type Wording = Style & Pick<Settings, "translate" | "addedLanguages">;

/** What holds in one tab. */
export type Preferences = Settings & Required<SiteSettings>;

export const DEFAULT_SETTINGS: Settings = {
  detail: DEFAULT_DETAIL,
  guessGender: false,
  shortMarker: false,
  moreButtons: false,
  cue: "none",
  translate: false,
  addedLanguages: [],
  // docs/evaluation.md has the reasons.
  augment: [],
};

/** Empty for the browser's own pages. */
export function siteOf(url = ""): string {
  const { protocol = "", hostname = "" } = URL.parse(url) ?? {};
  return /^https?:$/.test(protocol)
    ? hostname.replace(/^www\./, "")
    : /^(file|data|blob):$/.test(protocol)
      ? protocol
      : "";
}

/** The browser may hide even the address of a tab that we have no access to. */
export const originPattern = (url?: string): string =>
  url ? `${new URL(url).protocol}//${new URL(url).hostname}/*` : "<all_urls>";

/** `languages` are those that a page can know of: the browser's and its own. */
export const wordingOf = (settings: Settings, languages: readonly string[] = []): Wording => ({
  ...pick(settings, ["detail", "guessGender", "translate", "addedLanguages"]),
  languages: uniq(compact(languages)),
});

/** For what only the reader gets: a page must not learn which languages they added. */
export const inAllLanguages = (wording: Wording): Wording => ({
  ...wording,
  languages: union(wording.languages, wording.addedLanguages),
});
