/** The pictures of the last few minutes, in memory only, and separately for each top-level site. */
import QuickLRU from "quick-lru";
import type { Sender } from "../../browser/messages.ts";
import { sha256 } from "../../models/base/hub.ts";
import { failure } from "../../shared/failure.ts";
import type { PictureSource } from "../../shared/protocol.ts";
import { siteOf } from "../../shared/settings.ts";
import type { Encoded } from "./decode.ts";
import { download } from "./download.ts";

export interface CachedPicture {
  key: string;
  tabId: number;
  isPrivate: boolean;
  encoded(): Promise<Encoded>;
}

/** The cache holds up to twice this many. */
const CAPACITY = 16;

export class PictureCache {
  private readonly cached = new QuickLRU<string, CachedPicture>({ maxSize: CAPACITY });

  async add(source: PictureSource, { tab, url, origin }: Sender): Promise<CachedPicture> {
    const isPrivate = Boolean(tab?.incognito);
    const requester = { frameUrl: origin ?? url!, topUrl: tab?.url ?? "", isPrivate };
    // What an address answers depends on who asks, so those are kept apart by frame too.
    const identity =
      "blob" in source ? [await sha256(await source.blob.arrayBuffer()), source.crop] : [source, requester.frameUrl];
    const name = JSON.stringify([isPrivate, siteOf(tab?.url), source.backdrop, identity]);
    const key = await sha256(new TextEncoder().encode(name));
    let bytes: Promise<Encoded> | undefined;
    const fetched = async (): Promise<Encoded> =>
      "blob" in source ? source : { ...source, blob: await download(source.url, requester) };
    const picture = this.cached.get(key) ?? {
      key,
      isPrivate,
      tabId: tab?.id ?? -1,
      encoded: () =>
        (bytes ??= fetched().catch((error: unknown) => {
          bytes = undefined;
          throw error;
        })),
    };
    this.cached.set(key, picture);
    return picture;
  }

  get(key: string): CachedPicture {
    const picture = this.cached.get(key);
    if (!picture) throw failure("failGone");
    return picture;
  }

  clear(): void {
    this.cached.clear();
  }
}
