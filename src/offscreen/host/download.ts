import { fetchPicture } from "../../browser/body.ts";
import { pictureFrom } from "../../browser/canvas.ts";
import { resembles } from "../../image/resemblance.ts";
import { codeOf, failure } from "../../shared/failure.ts";
import type { ScreenSample } from "../../shared/protocol.ts";
import { decode, type Encoded } from "./decode.ts";
import { maySendCookies, spacesFor, type Requester } from "./network-rules.ts";

/** Fetches a picture that the page shows but may not read. */
export async function download(url: string, requester: Requester): Promise<Blob> {
  // A redirect could carry cookies to another site, so one is followed only without them.
  const logins: RequestInit[] = maySendCookies(url, requester) ? [{ credentials: "include", redirect: "error" }] : [];
  const spaces = /^https?:/.test(url) ? spacesFor(url, requester) : [];
  for (const targetAddressSpace of spaces) {
    for (const login of [...logins, { credentials: "omit" as const }]) {
      try {
        return await fetchPicture(url, { ...login, cache: "no-store", targetAddressSpace } as RequestInit);
      } catch (error) {
        if (codeOf(error) !== "failUnreachable") throw error;
      }
    }
  }
  throw failure("failUnreachable");
}

/** Throws where a host sent us another picture than the page, as one that wants a Referer may. False if that cannot be told. */
export async function verify(fetched: Encoded, { blob, part }: ScreenSample): Promise<boolean> {
  const picture = await decode(fetched);
  if (picture.animated || picture.transparent) return false;
  if (!resembles(await pictureFrom(blob), picture, part)) throw failure("failNotAsShown");
  return true;
}
