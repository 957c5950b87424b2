// The store that `--sqlite FILE` or `--redis URL` names. Each driver is loaded only if it is used.

import { statSync } from "node:fs";
import { within } from "../../input/deadline.js";
import { QuotaError } from "../../input/error.js";
import { reason, unreadable } from "../../input/given.js";
import { redisStore, type Store, sqliteStore } from "../../stores/store.js";
import { expandHome } from "../disk/home.js";

export interface StoreOptions {
  sqlite?: string | undefined;
  redis?: string | undefined;
}

interface Opened {
  store: Store;
  close(): void;
}

const CONNECT_MS = 5000;

/** Opens the store, runs `use` on it, and closes it. */
export async function withStore<T>(
  { sqlite, redis }: StoreOptions,
  use: (store: Store) => T | Promise<T>,
): Promise<T> {
  if ((sqlite === undefined) === (redis === undefined)) {
    throw new QuotaError("bad-setup", "the store", "needs one of --sqlite FILE and --redis URL");
  }
  const opened = await (sqlite === undefined
    ? openRedis(redis as string)
    : openSqlite(expandHome(sqlite)));
  try {
    return await use(opened.store);
  } finally {
    opened.close();
  }
}

async function openSqlite(file: string): Promise<Opened> {
  const { DatabaseSync } = await import("node:sqlite");
  try {
    // SQLite would create it, and a misspelt name would read as no usage.
    if (!statSync(file).isFile()) throw new Error("it is not a file");
    const db = new DatabaseSync(file, { timeout: CONNECT_MS });
    return { store: sqliteStore(db), close: () => db.close() };
  } catch (cause) {
    throw cause instanceof QuotaError ? cause : unreadable("bad-store", file, cause);
  }
}

async function openRedis(text: string): Promise<Opened> {
  const url = URL.parse(text);
  // The errors leave the URL's password out.
  if (!url?.hostname || !["redis:", "rediss:"].includes(url.protocol)) {
    throw new QuotaError("bad-setup", "--redis", "is not a URL such as redis://127.0.0.1:6379");
  }
  const { Cluster, Redis } = await import("ioredis");
  const once = { lazyConnect: true, disconnectTimeout: 0 };
  const single = new Redis(text, { ...once, retryStrategy: null });
  let client: InstanceType<typeof Redis | typeof Cluster> = single;
  // The client's own rejection says only that the connection is closed.
  let failure: unknown;
  const note = (error: unknown) => {
    failure ??= error;
  };
  try {
    await within(CONNECT_MS, "it", single.on("error", note).connect());
    // ioredis carries on in database 0 if it cannot select the one that was asked for.
    if (failure) throw failure;
    const info = await within(CONNECT_MS, "it", single.info("cluster"));
    if (info.includes("cluster_enabled:1")) {
      const { host, port, username, password, tls, keyPrefix } = single.options;
      const redisOptions = { username, password, tls, keyPrefix };
      single.disconnect();
      client = new Cluster([{ host, port }], { ...once, redisOptions, clusterRetryStrategy: null });
      await within(CONNECT_MS, "it", client.on("error", note).connect());
    }
    return { store: redisStore(client), close: () => client.disconnect() };
  } catch (cause) {
    client.disconnect();
    const problem = `could not be reached: ${reason(failure ?? cause)}`;
    throw new QuotaError("bad-store", `Redis at ${url.host}`, problem, { cause });
  }
}
