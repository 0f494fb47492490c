/** How Node reaches the hub: the mirror and the proxy that the environment names. */
import { setGlobalProxyFromEnv } from "node:http";
import { HUB, type Hub } from "../models/setup/download.ts";

export function hubFromEnvironment({ HF_ENDPOINT } = process.env): Hub {
  const address = HF_ENDPOINT?.replace(/\/+$/, "") || HUB.address;
  if (!/^https?:$/.test(URL.parse(address)?.protocol ?? ""))
    throw new Error(`HF_ENDPOINT must be an address that starts with https://, but is "${address}".`);
  return { ...HUB, address };
}

/** Node's fetch ignores a proxy until it is told to follow one. npm's settings count too, as they got the user this far. */
export async function throughProxy(work: () => Promise<void>, env = process.env): Promise<void> {
  const restore = setGlobalProxyFromEnv({
    http_proxy: proxyAddress(env.http_proxy || env.HTTP_PROXY || env.npm_config_proxy),
    https_proxy: proxyAddress(env.https_proxy || env.HTTPS_PROXY || env.npm_config_https_proxy),
    no_proxy: env.no_proxy || env.NO_PROXY || env.npm_config_noproxy,
  });
  await work().finally(restore);
}

/** As with curl, "proxy:8080" will do. */
const proxyAddress = (setting?: string): string | undefined =>
  !setting || setting.includes("://") ? setting : `http://${setting}`;
