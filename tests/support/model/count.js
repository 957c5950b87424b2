import { misnamesOwner } from "./quotas.js";
import {
  billionths,
  fail,
  instant,
  isAccount,
  isDollars,
  isKeyId,
  isObject,
  isWhole,
} from "./values.js";

/** One quota's usage from `from` up to `to`. */
export class Counter {
  turns = new Set();
  /** Records that used tokens and have no cost, in a count of money. */
  unpriced = 0;
  /** Numbers add quickly, so a bigint takes over only what they cannot hold. */
  #low = 0;
  #high = 0n;

  constructor({ written }, from, to) {
    this.isMoney = written.unit === "usd";
    this.from = from;
    this.to = to;
  }

  get total() {
    return this.#high + BigInt(this.#low);
  }

  add(amount) {
    if (typeof amount === "number" && this.#low + amount <= Number.MAX_SAFE_INTEGER)
      this.#low += amount;
    else this.#high += BigInt(amount);
  }
}

const hasAmounts = ({ input, output, cacheWrite, cacheRead }) =>
  isWhole(input) && isWhole(output) && isWhole(cacheWrite) && isWhole(cacheRead);

const hasTurn = ({ turn, launch }) =>
  (typeof turn === "string" || isWhole(turn)) && typeof (launch ?? "") === "string";

function tokensOf({ input, output, cacheWrite, cacheRead }) {
  const sum = input + output + cacheWrite + cacheRead;
  if (sum <= Number.MAX_SAFE_INTEGER) return sum;
  return BigInt(input) + BigInt(output) + BigInt(cacheWrite) + BigInt(cacheRead);
}

function add(counters, at, record, tokens) {
  if (!counters) return;
  for (const counter of counters) {
    if (at < counter.from || at >= counter.to) continue;
    if (tokens === null) counter.turns.add(JSON.stringify([record.launch, record.turn]));
    else if (!counter.isMoney) counter.add(tokens);
    else if (isDollars(record.cost)) counter.add(billionths(record.cost));
    else if (tokens > 0) counter.unpriced++;
  }
}

/** Fills in each quota's `counters`, in one pass. */
export function count(quotas, records, until) {
  if (!Array.isArray(records)) fail("bad-records", "records");
  const [byAccount, byKey, ofAll] = [new Map(), new Map(), []];
  for (const { account, keys, counters } of quotas) {
    if (keys) for (const key of keys) byKey.getOrInsert(key, []).push(...counters);
    else (account === undefined ? ofAll : byAccount.getOrInsert(account, [])).push(...counters);
  }
  for (const record of records) {
    if (!isObject(record)) fail("bad-record", "record");
    const { known = true, account = null, modelKeyId = null } = record;
    if (typeof known !== "boolean") fail("bad-record", "known");
    const at = instant(record.at, "at");
    if (account !== null && !isAccount(account)) fail("bad-record", "account");
    if (modelKeyId !== null && !isKeyId(modelKeyId)) fail("bad-record", "modelKeyId");
    if (misnamesOwner(record)) fail("bad-record", "the owner");
    if (!(known ? hasAmounts(record) : hasTurn(record))) fail("bad-record", "usage");
    if (at > until) continue;
    const tokens = known ? tokensOf(record) : null;
    add(ofAll, at, record, tokens);
    add(byAccount.get(account), at, record, tokens);
    if (modelKeyId !== null) add(byKey.get(modelKeyId.toLowerCase()), at, record, tokens);
  }
}
