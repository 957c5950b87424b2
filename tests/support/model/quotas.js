import {
  fail,
  instant,
  isAccount,
  isDollars,
  isKeyId,
  isObject,
  isPlain,
  isWhole,
} from "./values.js";
import { scheduleOf } from "./windows.js";

const BUDGET_FIELDS = new Set(
  "account key per on reset timeZone unit limit warnAt since grant".split(" "),
);
const USUAL_WARNING = [80];

const isPercent = (value) => Number.isInteger(value) && value >= 1 && value <= 99;
const isAbsentOr = (value, only) => value === undefined || value === only;

/** A limit or a top-up, in tokens or in billionths of a dollar. */
function amountIn(unit, value) {
  if (unit === "tokens" && isWhole(value)) return BigInt(value);
  const isMoney = unit === "usd" && isDollars(value) && Number(value.toFixed(6)) === value;
  if (!isMoney) fail("bad-leaf", "an amount");
  return BigInt(Math.round(value * 1e6)) * 1000n;
}

function readQuota(scope, id, leaf) {
  if (!(scope === "key" ? isKeyId(id) : isAccount(id)) || !isPlain(leaf)) fail("bad-leaf", id);
  const { limit, since, reset, timeZone, per, period, window, unit, currency } = leaf;
  const isDaily = isAbsentOr(per, "day") && isAbsentOr(period, "day") && isAbsentOr(window, "day");
  if (!isDaily || !isAbsentOr(unit, "tokens") || !isAbsentOr(currency, "tokens"))
    fail("bad-leaf", id);
  return {
    written: { scope, id, limit, since, reset, timeZone, per: "day", unit: "tokens" },
    account: scope === "account" ? id : undefined,
    key: scope === "key" ? id.toLowerCase() : undefined,
    limit: amountIn("tokens", limit),
    schedule: scheduleOf(reset, timeZone),
    since: instant(since, id),
    warnAt: USUAL_WARNING,
  };
}

function readGrant(unit, grant) {
  if (!isPlain(grant)) fail("bad-leaf", "grant");
  return { amount: amountIn(unit, grant.amount), until: instant(grant.until, "grant.until") };
}

function readBudget(id, leaf) {
  if (id === "" || !isPlain(leaf)) fail("bad-leaf", id);
  const written = { scope: "budget", id };
  for (const field in leaf) {
    if (!BUDGET_FIELDS.has(field)) fail("bad-leaf", field);
    if (leaf[field] !== undefined) written[field] = leaf[field];
  }
  const { account, key, per = null, on, unit, since, grant, warnAt = USUAL_WARNING } = leaf;
  if (account !== undefined && (key !== undefined || !isAccount(account))) fail("bad-leaf", id);
  if (key !== undefined && !isKeyId(key)) fail("bad-leaf", id);
  if (!Array.isArray(warnAt) || !warnAt.every(isPercent)) fail("bad-leaf", id);
  return {
    written,
    account,
    key: key?.toLowerCase(),
    limit: amountIn(unit, leaf.limit),
    schedule: scheduleOf(leaf.reset, leaf.timeZone, per, on),
    since: since === undefined ? -Infinity : instant(since, id),
    warnAt,
    grant: grant === undefined ? undefined : readGrant(unit, grant),
  };
}

function readLineages(lineages) {
  const lineageOf = new Map();
  if (!Array.isArray(lineages)) fail("bad-lineages", "lineages");
  for (const ids of lineages) {
    if (!Array.isArray(ids)) fail("bad-lineages", "lineages");
    const lineage = Array.from(ids, (id) => (isKeyId(id) ? id : fail("bad-lineages", "an id")));
    const keys = [...new Set(lineage.map((id) => id.toLowerCase()))];
    for (const key of keys) {
      if (lineageOf.has(key)) fail("bad-lineages", key);
      lineageOf.set(key, keys);
    }
  }
  return lineageOf;
}

/** Whether something shaped like a quota stands anywhere but in one of the `levels` that are read. */
function hasStray(value, levels, isRead) {
  if (typeof value !== "object" || value === null) return false;
  const isShaped =
    value.limit !== undefined && (value.reset ?? value.timeZone ?? value.per) !== undefined;
  if (isShaped && !isRead && !levels.includes(value)) return true;
  const isLevel = levels.includes(value);
  return Object.values(value).some((inner) => hasStray(inner, levels, isLevel));
}

function listsAnotherPlugin({ plugins }) {
  const names = plugins?.["limit-check"];
  return Array.isArray(names) && names.some((name) => name !== "daily-quota");
}

const level = (value = {}) => (isPlain(value) ? value : fail("bad-settings", "a level"));

/** The quotas in the order of a report. One on a key has its lineage's `keys`. */
export function readQuotas({ settings = null, lineages }) {
  const limits = level(level(level(settings).launch).limits);
  const tokens = level(limits.tokens);
  const levels = [level(tokens.daily), level(tokens.keys), level(limits.budgets)];
  if (hasStray(settings.launch, levels) && !listsAnotherPlugin(settings)) {
    fail("bad-settings", "a misplaced quota");
  }
  const [daily, keys, budgets] = levels;
  const quotas = Object.keys(daily).map((id) => readQuota("account", id, daily[id]));
  const seen = new Set();
  for (const id of Object.keys(keys)) {
    const quota = readQuota("key", id, keys[id]);
    if (seen.has(quota.key)) fail("bad-leaf", id);
    seen.add(quota.key);
    quotas.push(quota);
  }
  for (const id of Object.keys(budgets)) quotas.push(readBudget(id, budgets[id]));

  let lineageOf;
  for (const quota of quotas) {
    if (quota.key === undefined) continue;
    lineageOf ??= readLineages(lineages);
    quota.orphan = !lineageOf.has(quota.key);
    quota.keys = lineageOf.get(quota.key) ?? [quota.key];
  }
  return quotas;
}

/** Whether a record or a subject has an owner under a name that nothing reads. */
export const misnamesOwner = (it) =>
  (it.account === undefined && (it.accountId ?? it.account_id) !== undefined) ||
  (it.modelKeyId === undefined && (it.modelKeyID ?? it.model_key_id ?? it.keyId) !== undefined);

export function applyingTo(subject, quotas) {
  if (!isObject(subject) || misnamesOwner(subject)) fail("bad-subject", "subject");
  const { account, modelKeyId = null } = subject;
  if (account !== null && !isAccount(account)) fail("bad-subject", "account");
  if (modelKeyId !== null && !isKeyId(modelKeyId)) fail("bad-subject", "modelKeyId");
  const key = modelKeyId?.toLowerCase();
  return quotas.filter((quota) =>
    quota.keys ? !quota.orphan && quota.keys.includes(key) : isAbsentOr(quota.account, account),
  );
}
