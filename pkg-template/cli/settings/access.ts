// Who may use the server: whoever was shown its URL, and no page but its own.

import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

export const ADDRESS = "127.0.0.1";

/** It is the first part of every path. A cookie would go to every other port of this host too. */
export const newSecret = (): string => randomBytes(24).toString("base64url");

/** The path after the secret, or undefined if the request must be refused. */
export function admit(request: IncomingMessage, secret: string): string | undefined {
  const { host, origin } = request.headers;
  // A rebound DNS name reaches this address, but under its own name. A tunnel changes the port.
  const isOwnHost = /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host ?? "");
  const isOwnPage = origin === undefined ? isReading(request) : origin === `http://${host}`;
  const [, given = "", path = ""] = /^\/([^/?]*)([^?]*)/.exec(request.url ?? "") ?? [];
  const knowsSecret = timingSafeEqual(digest(given), digest(secret));
  return isOwnHost && isOwnPage && knowsSecret ? path : undefined;
}

export const isReading = ({ method }: IncomingMessage): boolean =>
  method === "GET" || method === "HEAD";

const digest = (text: string) => hash("sha256", text, "buffer");
