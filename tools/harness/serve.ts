import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";

/** Listens on the loopback address only. */
export async function serve(listener: RequestListener): Promise<{ port: number; server: Server; close(): void }> {
  const server = createServer(listener);
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    server,
    port: (server.address() as AddressInfo).port,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** An empty page, and an address beside it for any picture. */
export async function servePictures(): Promise<{ url: string; addressOf(file: Buffer): string; close(): void }> {
  const files: Buffer[] = [];
  const { port, close } = await serve(({ url }, response) => {
    const file = files[parseInt(url!.slice(1))];
    response.writeHead(200, file ? { "cache-control": "max-age=3600" } : { "content-type": "text/html" });
    response.end(file ?? "<!doctype html><body>");
  });
  const addressOf = (file: Buffer): string => `/${files.includes(file) ? files.indexOf(file) : files.push(file) - 1}`;
  return { url: `http://localhost:${port}/`, addressOf, close };
}
