/** What a second fetch of a picture may reach and send. */
import ipaddr from "ipaddr.js";
import { getDomain } from "tldts";

export type AddressSpace = "public" | "local" | "loopback";

export interface Requester {
  frameUrl: string;
  topUrl: string;
  isPrivate: boolean;
}

/** A name counts as public whatever it resolves to, since its owner decides that. */
function spaceOf(url: string): AddressSpace {
  const host = URL.parse(url)?.hostname.replace(/^\[|\]$/g, "") ?? "";
  if (/(^|\.)localhost$/.test(host)) return "loopback";
  if (/\.(local|internal|home\.arpa)$/.test(host)) return "local";
  const range = ipaddr.isValid(host) ? ipaddr.process(host).range() : "unicast";
  return range === "loopback" ? "loopback" : ["private", "uniqueLocal"].includes(range) ? "local" : "public";
}

/** The spaces to try, none more private than the frame's or the page's. */
export function spacesFor(url: string, { frameUrl, topUrl }: Requester): AddressSpace[] {
  const order: AddressSpace[] = ["public", "local", "loopback"];
  const reach = Math.min(...[frameUrl, topUrl].map((address) => order.indexOf(spaceOf(address))));
  return order.slice(order.indexOf(spaceOf(url)), reach + 1);
}

/** Our cookies are the ordinary profile's, so a private window never sends them. */
export function maySendCookies(url: string, { frameUrl, topUrl, isPrivate }: Requester): boolean {
  const sites = [url, frameUrl, topUrl].map((address) => {
    const parsed = URL.parse(address);
    return (
      parsed?.hostname && `${parsed.protocol}${getDomain(address, { allowPrivateDomains: true }) ?? parsed.hostname}`
    );
  });
  return !isPrivate && sites.every((site) => site && site === sites[0]);
}
