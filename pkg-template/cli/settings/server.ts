import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { getSystemErrorMessage } from "node:util";
import { QuotaError } from "../../input/error.js";
import { reason } from "../../input/given.js";
import { ADDRESS, admit, isReading, newSecret } from "./access.js";
import type { Asset } from "./assets.js";
import type { Calls, Failure } from "./wire.js";

type Reply = Asset & { status?: number; location?: string };

/** Room for the largest organization file as a JSON string. */
const MOST_BYTES = 128 << 20;

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy":
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  // With `no-referrer`, a browser would send its own page's Origin as null.
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/** Serves until the process ends, and gives the URL. Port 0 is any free one. */
export async function serve(port: number, assets: Map<string, Asset>, calls: Calls) {
  const secret = newSecret();

  async function answer(request: IncomingMessage): Promise<Reply> {
    const path = admit(request, secret);
    if (path === undefined) return failed(403, "Open the URL that `daily-quota settings` printed.");
    if (path === "") return { ...failed(308, "The page has moved."), location: `/${secret}/` };
    if (isReading(request)) return assets.get(path) ?? failed(404, "There is no such file.");
    const name = path.slice(1) as keyof Calls;
    if (request.method !== "POST" || !Object.hasOwn(calls, name)) {
      return failed(404, "There is no such call.");
    }
    if (!(Number(request.headers["content-length"]) <= MOST_BYTES)) {
      return failed(413, "The request must state its length, of at most 128 MiB.");
    }
    return asJson(await calls[name]((await json(request)) as never));
  }

  const server = createServer(async (request, response) => {
    const { status = 200, type, body, location } = await answer(request).catch(explain);
    response.writeHead(status, { ...HEADERS, "content-type": type, ...(location && { location }) });
    response.end(body);
  });
  await once(server.listen(port, ADDRESS), "listening").catch((cause) => {
    const problem = `cannot be used: ${getSystemErrorMessage(cause.errno)}. Choose another --port`;
    throw new QuotaError("bad-setup", `port ${port}`, problem, { cause });
  });
  return `http://${ADDRESS}:${(server.address() as AddressInfo).port}/${secret}/`;
}

const asJson = (value: unknown): Reply => ({
  type: "application/json",
  body: JSON.stringify(value),
});

function failed(status: number, message: string, code?: string): Reply {
  return { ...asJson({ code, message } satisfies Failure), status };
}

function explain(thrown: unknown): Reply {
  const code = thrown instanceof QuotaError ? thrown.code : undefined;
  return failed(code === "stale-revision" ? 409 : 422, reason(thrown), code);
}
