/** The finer kinds of picture, by the prompt that SigLIP is asked with. */
import { fixedPhrase, type PhraseKey } from "../../english/phrases.ts";
import type { Kind } from "../../shared/description.ts";
import { SURE } from "../regions/calibration.ts";

export interface KindEntry {
  kind: Kind;
  phrase: PhraseKey;
  /** Whether it shows things as a photo does, so that its phrase can go on with "of" and a caption. */
  depicts?: boolean;
  plotsData?: boolean;
}

const screenshot = (phrase: PhraseKey): KindEntry => ({ kind: "screenshot", phrase });
const chart = (phrase: PhraseKey): KindEntry => ({ kind: "chart", phrase });
const plot = (phrase: PhraseKey): KindEntry => ({ ...chart(phrase), plotsData: true });
const graphic = (phrase: PhraseKey): KindEntry => ({ kind: "graphic", phrase });
const drawing = (phrase: PhraseKey): KindEntry => ({ kind: "drawing", phrase, depicts: true });

export const PHOTO_PROMPT = "a photograph";

export const FINE_KINDS: Record<string, KindEntry> = {
  "a screenshot of a chat with text messages": screenshot("kindChat"),
  "a screenshot of a social media post": screenshot("kindPost"),
  "a screenshot of a website": screenshot("kindWebPage"),
  "a screenshot of a web page": screenshot("kindWebPage"),
  "a screenshot of a blog": screenshot("kindWebPage"),
  "a screenshot of a home page": screenshot("kindWebPage"),
  "a screenshot of a user profile": screenshot("kindProfile"),
  "a screenshot of source code": screenshot("kindCode"),
  "a screenshot of a command line terminal": screenshot("kindTerminal"),
  "a screenshot of a mobile app": screenshot("kindPhoneApp"),
  "a screenshot of a desktop application window": screenshot("kindWindow"),
  "a screenshot of a settings dialog": screenshot("kindSettings"),
  "a screenshot of an email": screenshot("kindEmail"),
  "a screenshot of a form with input fields": screenshot("kindForm"),
  "a screenshot of a spreadsheet": screenshot("kindSpreadsheet"),
  "a screenshot of a video game": screenshot("kindGame"),
  "a screenshot of a video call": screenshot("kindCall"),
  "a screenshot of a paragraph of text": screenshot("kindText"),
  "a bar chart": plot("kindBarChart"),
  "a line chart": plot("kindLineChart"),
  "a pie chart": plot("kindPieChart"),
  "a scatter plot": plot("kindScatterPlot"),
  "a table of data": chart("kindTable"),
  "a flowchart": chart("kindFlowchart"),
  "a labelled diagram": chart("kindDiagram"),
  "a map": chart("kindMap"),
  "a book cover": graphic("kindBookCover"),
  "an album cover": graphic("kindAlbumCover"),
  "a movie poster": graphic("kindPoster"),
  "a poster for an event": graphic("kindPoster"),
  "a banner advertisement": graphic("kindAdvert"),
  "a presentation slide": graphic("kindSlide"),
  "a scanned page of a document": graphic("kindDocument"),
  "words on a plain background": graphic("kindLettering"),
  "a drawing": drawing("kindDrawing"),
  "black and white clip art": drawing("kindDrawing"),
  "a pencil sketch": drawing("kindDrawing"),
  "a painting": drawing("kindPainting"),
  "a cartoon": drawing("kindCartoon"),
  "a digital illustration": drawing("kindIllustration"),
  "pixel art": drawing("kindPixelArt"),
  "a 3d render": drawing("kindRendering"),
  "an emoji": drawing("kindEmoji"),
  "an icon": drawing("kindIcon"),
  "a comic strip with speech bubbles": { kind: "drawing", phrase: "kindComic" },
  "an abstract pattern": { kind: "drawing", phrase: "kindPattern" },
  "a logo": { kind: "logo", phrase: "kindLogo" },
};

const BROAD: Record<Exclude<Kind, "photo">, PhraseKey> = {
  graphic: "kindGraphic",
  screenshot: "kindScreenshot",
  chart: "kindChart",
  logo: "kindLogo",
  drawing: "kindDrawing",
};

export interface FineKind extends KindEntry {
  /** Its share of SigLIP's vote within the broad kind. */
  share: number;
}

/** Below this share, a finer kind is not worth a guess. */
const WORTH_GUESSING = 0.4;

/** "a bar chart", "a screenshot of a chat", "a graphic, perhaps a poster". */
export function kindPhrase({ kind, phrase, share }: FineKind, hasText: boolean): string {
  const [broad, fine] = [fixedPhrase(BROAD[kind as keyof typeof BROAD]), fixedPhrase(phrase)];
  if (share >= SURE) return kind === "screenshot" ? fixedPhrase("kindOf", broad, fine) : fine;
  // Whether a drawing is a cartoon or an illustration is not worth a word of doubt.
  if (kind === "drawing") return broad;
  if (share < WORTH_GUESSING || phrase === "kindLettering") return hasText ? fixedPhrase("kindWithText", broad) : broad;
  return fixedPhrase(kind === "screenshot" ? "kindPerhapsOf" : "kindPerhaps", broad, fine);
}
