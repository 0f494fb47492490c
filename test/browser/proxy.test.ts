import { request } from "node:http";
import { afterAll, expect, test } from "vitest";
import { serve } from "../../tools/harness/serve.ts";
import { nameMatching, useBrowser } from "./support.ts";

/** It passes requests to the test's own servers, and to nothing else. */
const proxy = await serve((incoming, response) => {
  const { port, pathname, search } = new URL(incoming.url);
  if (![world.port, world.privatePort].includes(Number(port))) return response.writeHead(502).end();
  const options = { host: "127.0.0.1", port, path: pathname + search, headers: incoming.headers };
  incoming.pipe(request(options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers))));
});
afterAll(proxy.close);
const world = useBrowser("chrome", { launchOptions: () => ({ args: [`--proxy-server=127.0.0.1:${proxy.port}`] }) });

test("behind a proxy, where no address is known to be public, cross-origin pictures are described from the screen", async () => {
  const images = ["cat", "coffee"].map((name) => `<img id="${name}" src="${world.url("cdn.test", `/photo/${name}`)}">`);
  const page = await world.open(images.join(""));
  await nameMatching(page, "#cat", /^Appears to be: .*cat/);
  await nameMatching(page, "#coffee", /^Appears to be: .*(cup|coffee)/);
  expect(world.requests.filter(({ url, headers }) => url.includes("/photo/") && !headers.referer)).toEqual([]);
});
