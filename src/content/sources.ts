/** Chooses where a picture's pixels come from: its file, a second fetch, or the screen. */
import { codeOf, failure } from "../shared/failure.ts";
import type { Described, PictureSource } from "../shared/protocol.ts";
import { addressOf } from "./picture-element.ts";
import { drawnFrom, pixelsOf } from "./pixels.ts";
import { sampleOf, screenshotOf } from "./screen.ts";
import type { Tracked } from "./tracked.ts";

type Describe = (source: PictureSource) => Promise<Described>;

export class Sources {
  /** By origin: whether a second fetch brought what the screen shows. Unknown until one could be compared. */
  private readonly honest = new Map<string, boolean>();

  /** `onCaught` gets an origin whose second fetches must be forgotten. */
  constructor(private readonly onCaught: (origin: string) => void) {}

  /** Whether it was described from a second fetch that nothing has vouched for. */
  isUnverified({ fetchedFrom }: Tracked): boolean {
    return fetchedFrom !== undefined && !this.honest.has(fetchedFrom);
  }

  async describe(picture: Tracked, asked: boolean, describe: Describe): Promise<Described> {
    if (picture.source) return describe(picture.source);
    const { element, address, signal } = picture;
    try {
      const source = await pixelsOf(element, address);
      return await ("url" in source ? this.fetchedAgain(picture, source, describe) : describe(source));
    } catch (error) {
      if (!["failUnreachable", "failNotAsShown"].includes(codeOf(error))) throw error;
      const source = await screenshotOf(element, asked);
      // It is kept, since the picture may be off screen when it is next needed.
      if (!signal.aborted) picture.source = source;
      return describe(source);
    }
  }

  private async fetchedAgain(
    picture: Tracked,
    source: PictureSource & { url: string },
    describe: Describe,
  ): Promise<Described> {
    const { origin } = new URL(source.url);
    const sample = this.honest.has(origin) ? undefined : await sampleOf(picture.element);
    if (this.honest.get(origin) === false) throw failure("failNotAsShown");
    picture.fetchedFrom = origin;
    try {
      const described = await describe({ ...source, sample });
      if (described.verified && !this.honest.has(origin)) this.honest.set(origin, true);
      return described;
    } catch (error) {
      picture.fetchedFrom = undefined;
      if (codeOf(error) === "failNotAsShown") {
        this.honest.set(origin, false);
        this.onCaught(origin);
      }
      throw error;
    }
  }
}

/** What a video, a canvas or an embedded document shows at this moment. */
export async function currentFrameOf(element: Element): Promise<PictureSource> {
  const draw = async (): Promise<PictureSource> => {
    const drawable = element instanceof HTMLVideoElement || element instanceof HTMLCanvasElement;
    return (drawable && (await drawnFrom(element, addressOf(element)))) || Promise.reject(failure("failUnreachable"));
  };
  const shoot = (): Promise<PictureSource> => screenshotOf(element, true);
  // A WebGL canvas reads as blank, so the screen goes first where it can hold all of one.
  const { width, height } = element.getBoundingClientRect();
  const screenFirst = element instanceof HTMLCanvasElement && width <= innerWidth && height <= innerHeight;
  return screenFirst ? shoot().catch(draw) : draw().catch(shoot);
}
