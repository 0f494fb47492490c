/** Every call between the extension's contexts. */
import type { Box } from "../image/geometry.ts";
import type { Feedback, Saved, TaughtWord } from "./correction.ts";
import type { Answered, Description, Exchange, Passage, Told } from "./description.ts";
import type { FailureCode } from "./failure.ts";
import type { Preferences, Settings, SiteSettings, Wording } from "./settings.ts";

/** The size of the file that the page shows. Where it chose among several, only the shape is known. */
export interface ShownSize {
  width: number;
  height: number;
  exact: boolean;
}

/** A screenshot of a part of a picture. */
export interface ScreenSample {
  blob: Blob;
  part: Box;
}

/** A picture's bytes, or what the host needs to fetch them again and to tell whether it got the same picture. */
export type PictureSource =
  | {
      blob: Blob;
      shown?: ShownSize;
      /** Set where the page may not read it. Caches then keep it apart from the same bytes at any other address. */
      secret?: string;
      /** For one of our own pages, where it is from a private window. */
      isPrivate?: boolean;
    }
  | { url: string; shown: ShownSize; sample?: ScreenSample };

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
  /** Whether a second fetch was seen to match the screen. */
  verified?: boolean;
  /** Set on a caption that came ahead of the picture's text. */
  stillReading?: boolean;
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

export interface PictureList {
  pictures: ListedPicture[];
  /** Whether the page has so many that only those near the screen are known. */
  partial: boolean;
}

export interface TabPictures extends PictureList {
  access: "granted" | "withheld" | "impossible";
  pictures: (ListedPicture & { frameId: number })[];
}

/** The pictures that the panel steps through, and the one that it starts on. */
export interface PanelSelection {
  frameId: number;
  ids: number[];
  index: number;
  /** Where that one is only a guess: the others on screen. */
  alternatives?: number[];
}

/** A frame's answer to "which picture does the reader mean?". */
export interface Choice extends Required<Omit<PanelSelection, "frameId">> {
  /** When the reader last showed where they are, or 0 if it is only the largest picture in view. */
  at: number;
  /** Its area in view. */
  size: number;
  /** Whether the reader pointed at this very picture. */
  exact: boolean;
}

/** The field of a composer that "Use as alt text" fills. */
export interface AltField {
  label: string;
  /** What it holds now, where ours would replace that. */
  value: string;
  maxLength?: number;
}

export interface Opened extends Described {
  wording: Wording;
  /** The alt text that the page gave it. */
  authored?: Passage;
  /** Nothing may be stored about it. */
  isPrivate: boolean;
  /** Present for a picture that the reader is about to post. */
  posting?: { field?: AltField };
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
  /** The whole description of a picture that was opened while still being read. Only for our own pages, like all that follow. */
  finish(request: { key: string; wording: Wording }): Described;
  more(request: { key: string; told: Told; wording: Wording }): Worded;
  ask(request: { key: string; question: string; wording: Wording; earlier?: Exchange }): Worded & Answered;
}

export interface TabPreferences extends Preferences {
  isPrivate: boolean;
  /** The keys of "Describe more", if it has any. */
  shortcut: string;
}

/** Of what descriptions are made with, such as teaching. What is withdrawn must not be heard a moment longer. */
export type Change = "added" | "withdrawn";

export type Command = "describe-more" | "next-picture" | "previous-picture" | "describe-tab" | "_execute_action";

/** Calls with one reply. */
export interface Protocol {
  /** What content scripts may ask of the background. */
  background: {
    preferences(): TabPreferences;
    wakeHost(): void;
    /** The visible tab as a data address. */
    capture(): string;
    command(name: Command): void;
    /** Once the panel has gone, in the frame that holds its picture. */
    returnTo(request: { frameId: number; id: number; altText?: string }): void;
    /** Once the popup has gone, in the frame where the reader last was. */
    resume(): void;
  };
  /** What only our own pages may ask of the background. */
  backgroundInternal: {
    settings(request: { tabId?: number }): { settings: Settings; site: SiteSettings; siteName: string };
    changeSettings(change: Partial<Settings>): void;
    changeSite(request: { tabId: number; site: SiteSettings }): void;
    pictures(request: { tabId: number }): TabPictures;
    describeTab(request: { tabId: number }): void;
    /** What `describeTab` took. It is given out once. */
    screenshot(request: { token: string }): { dataUrl: string; isPrivate: boolean } | undefined;
    drafts(): Record<string, Feedback>;
    keepDraft(request: { key: string; draft?: Feedback }): void;
    relay(request: { address: PageAddress; name: string; payload: unknown }): unknown;
    descriptionsChanged(request: { withdrawn: boolean }): void;
  };
  /** What only our own pages may ask of the host. */
  hostInternal: {
    state(): EngineState;
    preview(request: { key: string }): Blob;
    /** `original` is always the picture's untaught description. */
    earlierFeedback(request: { key: string; original: Description }): Feedback | undefined;
    correct(request: { key: string; feedback: Feedback; original: Description }): Saved;
    deny(request: { key: string; word: string; original: Description }): Saved;
    decide(request: { id: string; word: TaughtWord | null }): void;
    undo(saved: Saved): void;
    correctionsChanged(): void;
    privateWindowsClosed(): void;
  };
  page: {
    refresh(request: { change?: Change }): void;
    list(): PictureList;
    pick(): Choice | undefined;
    /** Moves the reader to the next or previous picture, or to the frame's first or last. False where there is none. */
    step(request: { by: 1 | -1; fromEdge: boolean }): boolean;
    /** Leaves the reader at a picture, or else in the alt field with the text put in. */
    goTo(request: { id: number; altText?: string }): void;
    /** Answers as soon as there is a caption. */
    open(request: { id: number }): Opened;
    /** When the reader last showed their place in this frame, or 0. */
    placedAt(): number;
    resume(): void;
    /** For the top frame, like all that follow. */
    announce(request: { notice: "noImage" | "noMoreImages" }): void;
    /** Gives the panel's token where the page cannot hold it, so that it needs a window. */
    showPanel(selection: PanelSelection): string | undefined;
    /** The token of the open panel. */
    panelToken(): string | undefined;
    panelSelection(request: { token: string }): PanelSelection | undefined;
    hidePanel(request: { hidden: boolean }): void;
    /** The picture that the panel shows now, and so where closing it leaves the reader. */
    panelMoved(request: { id: number }): void;
    closePanel(request: { altText?: string }): void;
  };
  panel: {
    /** Without a token, whichever of our pages has the focus is meant. */
    more(request: { token?: string }): void;
  };
}
