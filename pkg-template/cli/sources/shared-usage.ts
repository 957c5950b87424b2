// `--sqlite FILE` or `--redis URL`, with `--name`, as the records of a question.

import { QuotaError } from "../../input/error.js";
import { Onlooker } from "../../log/onlooker.js";
import { DEFAULT_NAME } from "../../log/open.js";
import type { Ledger } from "../../types.js";
import { type StoreOptions, withStore } from "./store.js";

/** The Settings page asks every few seconds, and then only what is new is read. */
const onlookers = new Map<string, Onlooker>();

export function storedUsage(
  options: StoreOptions & { name?: string | undefined },
): Promise<Ledger> {
  const { sqlite, redis, name = DEFAULT_NAME } = options;
  if (sqlite === undefined && redis === undefined) {
    throw new QuotaError("bad-setup", "--name", "needs --sqlite FILE or --redis URL");
  }
  const place = JSON.stringify([sqlite, redis, name]);
  const onlooker = onlookers.getOrInsertComputed(place, () => new Onlooker(name));
  return withStore(options, (store) => onlooker.read(store));
}
