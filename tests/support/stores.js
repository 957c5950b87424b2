import { redisStore, sqliteStore } from "daily-quota/ceilings";

const host = "127.0.0.1";
const ignore = () => {};

/** Each driver opens a store at a place (a file or a port), and gives it with its handle. */
export const DRIVERS = {
  async "better-sqlite3"(path) {
    const db = new (await import("better-sqlite3")).default(path);
    return { store: sqliteStore(db), handle: db, close: () => db.close() };
  },
  async "node:sqlite"(path) {
    const db = new (await import("node:sqlite")).DatabaseSync(path);
    return { store: sqliteStore(db), handle: db, close: () => db.close() };
  },
  async redis(port) {
    const client = (await import("redis")).createClient({ socket: { host, port } });
    await client.on("error", ignore).connect();
    return { store: redisStore(client), handle: client, close: () => client.destroy() };
  },
  async ioredis(port) {
    const client = new (await import("ioredis")).Redis(port, host).on("error", ignore);
    return { store: redisStore(client), handle: client, close: () => client.disconnect() };
  },
  async "redis cluster"(port) {
    const rootNodes = [{ url: `redis://${host}:${port}` }];
    const client = await (await import("redis")).createCluster({ rootNodes }).connect();
    return { store: redisStore(client), handle: client, close: () => client.destroy() };
  },
  async "ioredis cluster"(port) {
    const client = new (await import("ioredis")).Cluster([{ host, port }]);
    return { store: redisStore(client), handle: client, close: () => client.disconnect() };
  },
};
