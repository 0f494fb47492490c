import { fetchPicture } from "../../browser/body.ts";
import { codeOf, failure } from "../../shared/failure.ts";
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
