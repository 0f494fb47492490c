/** What the panel, the popup and the commands ask of a frame's pictures. */
import { t } from "../browser/strings.ts";
import { passage } from "../shared/description.ts";
import { failure } from "../shared/failure.ts";
import type { Choice, Opened, PictureList } from "../shared/protocol.ts";
import { wordingOf } from "../shared/settings.ts";
import { altFieldFor, insertAltText, TEXT_FIELD } from "./alt-field.ts";
import { announce } from "./announcer.ts";
import { Attachments } from "./attachments.ts";
import { focusedElement } from "./dom.ts";
import type { Feed } from "./feed.ts";
import { likelyLanguages } from "./languages.ts";
import { openModal } from "./layout.ts";
import { classify } from "./names.ts";
import { askable, isCentred, Picker } from "./pick.ts";
import { moveTo, placeOnScreen, watchPlaces } from "./place.ts";
import type { Tracked } from "./tracked.ts";
import { authorText } from "./verdict.ts";

/** After the popup has closed. The page has the focus again by then. */
export const RESUME_MS = 250;

export class Requests {
  private readonly attachments: Attachments;

  constructor(
    readonly feed: Feed,
    signal: AbortSignal,
  ) {
    this.attachments = new Attachments(feed.descriptions, signal);
    watchPlaces(signal);
  }

  list(): PictureList {
    const { feed } = this;
    feed.catchUp();
    const pictures = [...this.attachments.pictures, ...askable(feed.isPartial ? feed.nearby : feed.pictures.values())];
    return { pictures: pictures.map((picture) => picture.listed(feed.preferences)), partial: feed.isPartial };
  }

  pick(): Choice | undefined {
    this.feed.rescan();
    return this.picker().choose();
  }

  step(by: 1 | -1, fromEdge: boolean): boolean {
    const next = this.picker().neighbour(by, fromEdge);
    if (next) moveTo(next.element);
    return Boolean(next);
  }

  goTo(id: number, altText?: string): void {
    const { element } = this.find(id);
    if (altText !== undefined) return announce(t(insertAltText(element, altText) ? "altInserted" : "altNotInserted"));
    // Someone who was writing, or was on the picture's post, is where they want to be.
    const focus = focusedElement();
    const isWriting = focus?.matches(TEXT_FIELD) && (openModal()?.contains(element) || altFieldFor(element));
    if (element.isConnected && !isWriting && !this.picker().isOnlyOneIn(focus, element)) moveTo(element);
  }

  /**
   * After the popup, the browser takes a screen reader back to the last text that it read, but never to a picture.
   * `id` is the picture that was open there.
   */
  resume(id?: number): void {
    const place = placeOnScreen();
    // The reader closed it by clicking somewhere.
    if (place?.kind === "pointer" && Date.now() < place.at + RESUME_MS) return;
    const resting = id ?? (place?.kind === "focus" ? undefined : askable(this.feed.nearby).find(isCentred)?.id);
    if (resting !== undefined && this.lookUp(resting)) this.goTo(resting);
  }

  async open(id: number): Promise<Opened> {
    const picture = this.find(id);
    const [{ element }, { preferences }] = [picture, this.feed];
    const described = await this.feed.descriptions.open(picture);
    const text = element.isConnected ? authorText(element) : "";
    const authored = ["authored", "weak"].includes(classify(text)) ? passage("author", "caption", text) : undefined;
    const field = altFieldFor(element);
    const posting = field || this.attachments.pictures.includes(picture) ? { field } : undefined;
    return {
      ...described,
      wording: wordingOf(preferences, likelyLanguages()),
      authored,
      isPrivate: preferences.isPrivate,
      posting,
    };
  }

  private lookUp(id: number): Tracked | undefined {
    for (const pictures of [this.attachments.pictures, this.feed.pictures.values()]) {
      for (const picture of pictures) if (picture.id === id && picture.shown) return picture;
    }
    return undefined;
  }

  private find(id: number): Tracked {
    const picture = this.lookUp(id);
    if (!picture) throw failure("failGone");
    return picture;
  }

  private picker(): Picker {
    this.feed.catchUp();
    return new Picker(askable(this.feed.pictures.values()), this.attachments.pictures);
  }
}
