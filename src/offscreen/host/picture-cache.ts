/** The pictures of the last few minutes, in memory only, and separately for each top-level site. */
import QuickLRU from "quick-lru";
import type { Sender } from "../../browser/messages.ts";
import { sha256 } from "../../models/base/hub.ts";
import { failure } from "../../shared/failure.ts";
import type { PictureSource } from "../../shared/protocol.ts";
import { siteOf } from "../../shared/settings.ts";
import type { Encoded } from "./decode.ts";
import { download } from "./download.ts";

export interface CachedPicture extends Encoded {
  key: string;
  tabId: number;
  isPrivate: boolean;
}

/** The cache holds up to twice this many. */
const CAPACITY = 16;

export class PictureCache {
  private readonly cached = new QuickLRU<string, CachedPicture>({ maxSize: CAPACITY });

  async add(source: PictureSource, { tab, url, origin }: Sender): Promise<CachedPicture> {
    const isPrivate = Boolean(tab?.incognito || ("blob" in source && source.isPrivate));
    const requester = { frameUrl: origin ?? url!, topUrl: tab?.url ?? "", isPrivate };
    // An address may answer with another picture at any time, so only bytes name one.
    const [blob, secret] =
      "blob" in source ? [source.blob, source.secret] : [await download(source.url, requester), source.url];
    const name = JSON.stringify([
      isPrivate,
      siteOf(tab?.url),
      secret,
      source.shown,
      await sha256(await blob.arrayBuffer()),
    ]);
    const key = await sha256(new TextEncoder().encode(name));
    const picture = this.cached.get(key) ?? { key, isPrivate, tabId: tab?.id ?? -1, blob, shown: source.shown };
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
