import { createReadStream } from "node:fs";
import path from "node:path";
import lock from "../../models/lock.json";
import { ROLES } from "../../src/models/base/files.ts";
import { filesOf, pinOf } from "../../src/models/base/hub.ts";
import { allParts } from "../../src/models/setup/parts.ts";
import { folderStore } from "../../src/node/folder-store.ts";
import { sourceOf } from "../../src/node/install.ts";
import { CACHE } from "../../src/node/model-files.ts";
import { serve } from "../../tools/harness/serve.ts";

const MIRROR = path.join(CACHE, "hub");

/** Stands in for the hub. Its files are fetched once on each machine, and named by hash as in a Hugging Face cache. */
export async function localHub() {
  const store = folderStore(MIRROR);
  const parts = [];
  for (const role of ROLES) {
    const { name, revision } = lock[role];
    let source;
    for (const file of filesOf(role)) {
      const pin = pinOf(role, file);
      const blob = `${role}/blobs/${pin.sha256}`;
      if (!(await store.has(blob))) await store.put(blob, await (source ??= await sourceOf([role], store))(role, file));
      parts.push({ ...pin, url: `/${name}/resolve/${revision}/${pin.path}`, file: path.join(MIRROR, blob) });
    }
    for (const part of allParts([role])) await store.delete(part.name);
  }
  const hub = {
    requests: [],
    /** An answer stops after this many bytes, and stays open. */
    limit: Infinity,
    folderOf: (role) => path.join(MIRROR, role),
  };
  const { port, close } = await serve(({ url, headers }, response) => {
    const [from, to] = headers.range.match(/\d+/g).map(Number);
    hub.requests.push({ url, from });
    const { file, start } = parts.findLast((candidate) => candidate.url === url && candidate.start <= from);
    const last = Math.min(to, from + hub.limit);
    createReadStream(file, { start: from - start, end: last - start }).pipe(response.writeHead(206), {
      end: last === to,
    });
  });
  return Object.assign(hub, { address: `http://127.0.0.1:${port}`, close });
}
