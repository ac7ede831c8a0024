// An HTTP server on loopback that stands in for another service.
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";

export interface MockResponse {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

/** Returns its URL. It does not keep the process alive. */
export async function startMockServer(
  handle: (request: http.IncomingMessage, body: string) => MockResponse,
): Promise<string> {
  const server = http.createServer((request, response) => {
    void request.toArray().then((chunks: Buffer[]) => {
      const { status, body, headers } = handle(request, Buffer.concat(chunks).toString());
      response.writeHead(status, headers).end(JSON.stringify(body));
    });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
