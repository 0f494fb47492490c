import { createReadStream } from "node:fs";
import path from "node:path";
import lock from "../../models/lock.json";
import { ROLES } from "../../src/models/base/files.ts";
import { hubSource, pinOf } from "../../src/models/base/hub.ts";
import { folderStore } from "../../src/node/folder-store.ts";
import { CACHE } from "../../src/node/model-files.ts";
import { serve } from "../../tools/harness/serve.ts";

const MIRROR = path.join(CACHE, "hub");

/** Stands in for the hub. Its files are fetched once on each machine, and kept beside the packs. */
export async function localHub() {
  const store = folderStore(MIRROR);
  const download = hubSource(store, () => undefined, process.env.HF_ENDPOINT);
  const parts = [];
  for (const role of ROLES) {
    const { name, revision, files } = lock[role];
    for (const file of Object.keys(files)) {
      const pin = pinOf(role, file);
      if (!(await store.has(`${revision}/${file}`))) await store.put(`${revision}/${file}`, await download(role, file));
      parts.push({ ...pin, url: `/${name}/resolve/${revision}/${pin.path}`, file: path.join(MIRROR, revision, file) });
    }
  }
  const requests = [];
  const { port, close } = await serve(({ url, headers }, response) => {
    requests.push(url);
    const [start, end] = headers.range.match(/\d+/g).map(Number);
    const part = parts.findLast((candidate) => candidate.url === url && candidate.start <= start);
    createReadStream(part.file, { start: start - part.start, end: end - part.start }).pipe(response.writeHead(206));
  });
  return {
    address: `http://127.0.0.1:${port}`,
    requests,
    close,
    folderOf: (role) => path.join(MIRROR, lock[role].revision),
  };
}
