import { readFileSync } from "node:fs";
import { createCeilings } from "../../ceilings/ceilings.js";
import type { Ceilings, Policy } from "../../ceilings/types.js";
import { readJsonFile } from "../../files/json-file.js";
import { QuotaError } from "../../input/error.js";
import { describe, reading, unexpected } from "../../input/given.js";
import { memoryStore, type Store, sqliteStore } from "../../stores/store.js";
import { expandHome } from "../disk/home.js";
import { printTable } from "../output/table.js";
import { bar, grouped, print, printable, printJson } from "../output/terminal.js";
import { type StoreOptions, withStore } from "../sources/store.js";

interface Options extends StoreOptions {
  policy: string;
  now?: string;
  json?: boolean;
  user: string;
  tier?: string;
  ceiling?: string;
  amount: number;
  count: number;
}

/** A person is waiting, and a large store may take a while to answer. */
const TIMEOUT_MS = 10_000;

export const usage = (options: Options): Promise<void> =>
  withCeilings(options, "look", (ceilings) => showUser(ceilings, options));

export const reset = (options: Options): Promise<void> =>
  withCeilings(options, "change", async (ceilings) => {
    await ceilings.reset(options.user);
    await showUser(ceilings, options, `Cleared the counts of ${describe(options.user)}.`);
  });

export const grant = (options: Options): Promise<void> =>
  withCeilings(options, "change", async (ceilings, { ceilings: [first, second] }) => {
    const { user, amount } = options;
    const ceiling = (options.ceiling ?? (second ? undefined : first?.name)) as string;
    await ceilings.grant(user, { ceiling, amount });
    const granted = `Granted ${describe(user)} ${grouped(amount)} more of ${describe(ceiling)}.`;
    await showUser(ceilings, options, granted);
  });

export const top = (options: Options): Promise<void> =>
  withCeilings(options, "look", async (ceilings, policy) => {
    const { ceiling: asked, count, json } = options;
    if (json && asked !== undefined)
      return printJson(await ceilings.top({ ceiling: asked, count }));
    const all = [];
    for (const ceiling of asked === undefined ? policy.ceilings.map(({ name }) => name) : [asked]) {
      for (const user of await ceilings.top({ ceiling, count })) all.push({ ceiling, ...user });
    }
    if (json) return printJson(all);
    if (all.length === 0) return print(`Nobody has used anything under ${describe(policy.name)}.`);
    const rows = all.map(({ ceiling, user, used }) =>
      [ceiling, user, grouped(used)].map(printable),
    );
    printTable(["ceiling", "user", "used"], rows, { right: [2] });
  });

async function showUser(ceilings: Ceilings, { user, tier, json }: Options, done?: string) {
  const allowances = await ceilings.usage(user, { tier });
  if (json) return printJson(allowances);
  if (done) print(done);
  const rows = allowances.map(({ name, used, limit, extra, resetsAt }) => [
    printable(name),
    grouped(used),
    grouped(limit),
    extra ? grouped(extra) : "",
    bar(used, limit),
    `${resetsAt.slice(0, 16).replace("T", " ")} UTC`,
  ]);
  printTable(["ceiling", "used", "limit", "granted", "", "resets"], rows, {
    right: [1, 2, 3],
  });
}

function withCeilings(
  options: Options,
  purpose: "look" | "change",
  use: (ceilings: Ceilings, policy: Policy) => Promise<void>,
): Promise<void> {
  const { now, tier, sqlite } = options;
  const policy = readPolicy(expandHome(options.policy));
  const tiers = new Set(policy.ceilings.flatMap((ceiling) => Object.keys(ceiling.tiers ?? {})));
  if (tier !== undefined && !tiers.has(tier) && !options.json) {
    print(`The policy has no tier ${describe(tier)}, so these are its plain limits.`);
  }
  return withStore(options, async (opened) => {
    const layout = opened.kind === "sqlite" ? opened.sqlite.layoutOf("ceilings") : undefined;
    // Another database would read as no usage, and be given tables that it has no use for.
    if (layout === 0) throw unexpected("bad-store", "--sqlite", sqlite, "a database of ceilings");
    const store = layout === 1 && purpose === "look" ? await copyOf(sqlite as string) : opened;
    const clock = now === undefined ? undefined : () => now;
    return use(createCeilings({ policy, store, now: clock, timeoutMs: TIMEOUT_MS }), policy);
  });
}

/** Migrating the file itself would stop a server that still runs on layout 1. */
async function copyOf(file: string): Promise<Store> {
  const { DatabaseSync } = await import("node:sqlite");
  const db = new DatabaseSync(":memory:", { timeout: TIMEOUT_MS });
  db.prepare("ATTACH ? AS file").run(expandHome(file));
  db.exec(`CREATE TABLE daily_quota_format AS SELECT * FROM file.daily_quota_format;
    CREATE TABLE daily_quota_counters AS SELECT * FROM file.daily_quota_counters;
    DETACH file`);
  return sqliteStore(db);
}

/** Checks it before any store is opened, and names the line of a fault. */
function readPolicy(path: string): Policy {
  const file = readJsonFile<Policy>(
    path,
    reading("bad-file", path, () => readFileSync(path)),
  );
  try {
    createCeilings({ policy: file.value, store: memoryStore() });
    return file.value;
  } catch (error) {
    if (!(error instanceof QuotaError)) throw error;
    const line = file.lineOf(error.path.replace(/^policy/, ""));
    throw new QuotaError(error.code, `${path}:${line}: ${error.path}`, error.problem);
  }
}
