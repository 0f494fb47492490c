/** Every call between the extension's contexts. */
import type { Box } from "../image/geometry.ts";
import type { Feedback } from "./correction.ts";
import type { Description, Passage, Style, Told } from "./description.ts";
import type { FailureCode } from "./failure.ts";
import type { Preferences, Settings, SiteSettings } from "./settings.ts";

/** A picture's bytes, or its address and on-screen shape where the page may not read them. */
export type PictureSource = ({ blob: Blob; crop?: Box; aspect?: number } | { url: string; aspect: number }) & {
  /** The colour behind it, which shows through where it is transparent. */
  backdrop: string;
};

export type Wording = Style & Pick<Settings, "translate">;

/** Lower goes first. */
export enum Priority {
  Asked,
  OnScreen,
  Ahead,
}

export interface Worded extends Description {
  /** The caption in the reader's language. */
  translation?: { text: string; language: string };
}

export interface Described {
  /** Names the picture in later calls. */
  key: string;
  description: Worded;
  /** Present where the user's teaching shaped `description`, which a page must then never see. */
  untaught?: Worded;
}

export interface PageAddress {
  /** Left out by the panel, which may only reach its own tab. */
  tabId?: number;
  frameId: number;
}

export interface ListedPicture {
  id: number;
  key?: string;
  state: "waiting" | "done" | "failed" | "authored" | "unasked";
  text: string;
}

/** The pictures that the panel steps through, and the one that it starts on. */
export interface Selection {
  frameId: number;
  ids: number[];
  index: number;
}

export interface Opened extends Described {
  wording: Wording;
  /** The alt text that the page gave it. */
  authored?: Passage;
  /** Nothing may be stored about it. */
  isPrivate: boolean;
}

export interface EngineState {
  phase: "asleep" | "loading" | "ready" | "learning" | "failed";
  failure?: FailureCode;
  waiting: number;
  /** Milliseconds by stage, for the latest description. */
  stages: Record<string, number>;
}

/** Calls to the model's host that take long. Each may send partial results, and ends when its caller cancels or leaves. */
export interface Jobs {
  describe(request: { source: PictureSource; wording: Wording; priority: Priority }): Described;
  /** Only for our own pages, like `ask`. */
  more(request: { key: string; told: Told; wording: Wording }): Worded;
  ask(request: { key: string; question: string }): Description;
}

/** Calls with one reply. */
export interface Protocol {
  /** What content scripts may ask of the background. */
  background: {
    preferences(): Preferences & { isPrivate: boolean };
    wakeHost(): void;
    /** The visible tab as a data address. */
    capture(): string;
  };
  /** What only our own pages may ask of the background. */
  backgroundInternal: {
    settings(request: { tabId?: number }): { settings: Settings; site: SiteSettings; siteName: string };
    changeSettings(change: Partial<Settings>): void;
    changeSite(request: { tabId: number; site: SiteSettings }): void;
    pictures(request: { tabId: number }): (ListedPicture & { frameId: number })[];
    drafts(): Record<string, Feedback>;
    keepDraft(request: { key: string; draft?: Feedback }): void;
    relay(request: { address: PageAddress; name: string; payload: unknown }): unknown;
    teachingChanged(request: { withdrawn: boolean }): void;
  };
  /** What only our own pages may ask of the host. */
  hostInternal: {
    state(): EngineState;
    preview(request: { key: string }): Blob;
    correct(request: { key: string; feedback: Feedback; original: Description }): void;
    correctionsChanged(): void;
  };
  page: {
    refresh(request: { teaching?: "added" | "withdrawn" }): void;
    list(): ListedPicture[];
    /** The picture that the reader most likely means in this frame, and how strong the evidence is. */
    pick(request: { clicked: boolean }): (Omit<Selection, "frameId"> & { strength: number }) | undefined;
    open(request: { id: number; screenshot?: boolean }): Opened;
    showPanel(selection: Selection | undefined): void;
    /** The token of the open panel. */
    panelToken(): string | undefined;
    panelSelection(request: { token: string }): Selection | undefined;
    closePanel(): void;
  };
  panel: {
    more(request: { token: string }): void;
  };
}
