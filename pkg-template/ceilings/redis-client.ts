import { QuotaError } from "../input/error.js";
import { reason, unexpected } from "../input/given.js";

/** A connected client or cluster of `redis` or `ioredis`. */
export interface RedisClient {
  eval(script: string, ...rest: never[]): Promise<unknown>;
}

type Command = (script: string, ...rest: unknown[]) => Promise<unknown>;

/** `evalSha` and `isReady` are those of `redis`, and `evalsha` and `status` those of `ioredis`. */
interface EitherClient extends Record<"eval" | "evalSha" | "evalsha", Command> {
  isReady?: boolean;
  status?: string;
}

type Script = (key: string, values: string[]) => Promise<unknown>;

/** Makes scripts that each run on one key, in one round trip. */
export function scriptsOn(client: RedisClient): (source: string) => Script {
  const redis = client as EitherClient;
  if (typeof redis?.eval !== "function") {
    throw unexpected("bad-setup", "client", client, "a client of redis or ioredis");
  }
  const isIoredis = "defineCommand" in redis;
  const byDigest = isIoredis ? "evalsha" : "evalSha";
  const send = (
    command: "eval" | typeof byDigest,
    script: string,
    key: string,
    values: string[],
  ) =>
    isIoredis
      ? redis[command](script, 1, key, ...values)
      : redis[command](script, { keys: [key], arguments: values });

  return (source) => {
    let digest: string | undefined;
    const sendSource = async (key: string, values: string[]) => {
      const reply = await send("eval", source, key, values);
      digest ??= await sha1(source);
      return reply;
    };
    return (key, values) => {
      // The client would queue it, and every call refused in an outage would spend when it ends.
      if (redis.isReady === false || redis.status === "reconnecting") {
        throw new QuotaError("bad-store", "Redis", "is not connected");
      }
      if (!digest) return sendSource(key, values);
      return send(byDigest, digest, key, values).catch((error) => {
        if (reason(error).startsWith("NOSCRIPT")) return sendSource(key, values);
        throw error;
      });
    };
  };
}

async function sha1(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-1", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
