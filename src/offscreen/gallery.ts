/** The pictures of the last few minutes, in memory only, and separately for each top-level site. */
import QuickLRU from "quick-lru";
import type { Sender } from "../browser/messages.ts";
import { sha256 } from "../models/hub.ts";
import { failure } from "../shared/failure.ts";
import type { PictureSource } from "../shared/protocol.ts";
import { siteOf } from "../shared/settings.ts";
import type { Encoded } from "./decode.ts";
import { download } from "./download.ts";

export interface Exhibit {
  key: string;
  tabId: number;
  isPrivate: boolean;
  encoded(): Promise<Encoded>;
}

/** The cache holds up to twice this many. */
const EXHIBITS = 16;

export class Gallery {
  private readonly exhibits = new QuickLRU<string, Exhibit>({ maxSize: EXHIBITS });

  async admit(source: PictureSource, { tab, url, origin }: Sender): Promise<Exhibit> {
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
    const exhibit = this.exhibits.get(key) ?? {
      key,
      isPrivate,
      tabId: tab?.id ?? -1,
      encoded: () =>
        (bytes ??= fetched().catch((error: unknown) => {
          bytes = undefined;
          throw error;
        })),
    };
    this.exhibits.set(key, exhibit);
    return exhibit;
  }

  get(key: string): Exhibit {
    const exhibit = this.exhibits.get(key);
    if (!exhibit) throw failure("failGone");
    return exhibit;
  }

  clear(): void {
    this.exhibits.clear();
  }
}
