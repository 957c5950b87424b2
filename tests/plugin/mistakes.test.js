// Mistakes that would otherwise limit nothing. The quota is 100 and 500 is used.

import assert from "node:assert/strict";
import { test } from "node:test";
import { history, Ledger, mayLaunch, report } from "daily-quota";
import { readRecords } from "daily-quota/files";
import {
  budget,
  KEY_A,
  leaf,
  NOW,
  organization,
  question,
  unknown,
  used,
  withBudgets,
} from "../support/fixtures.js";
import { CLAUDE, host } from "../support/host.js";

const EARLIER = "2026-06-10T12:00:00Z";

/** Each gives the same records in another form. */
const FORMS = [
  (records) => records,
  (records) => {
    const ledger = new Ledger();
    ledger.append(records);
    return ledger;
  },
  (records) =>
    readRecords({
      name: "r",
      chunks: [Buffer.from(JSON.stringify([used(0, { account: "ops" }), ...records]))],
    }),
];

test("a quota where nothing reads it is bad-settings, with its path and where it belongs", () => {
  const lab = leaf();
  for (const [path, launch] of Object.entries({
    "launch.limts.tokens.daily.lab": { limts: { tokens: { daily: { lab } } } },
    "launch.limits.tokens.Daily.lab": { limits: { tokens: { Daily: { lab } } } },
    "launch.limits.tokens.monthly": {
      limits: { tokens: { daily: {}, monthly: { limit: 5, per: "month" } } },
    },
    'launch.limits.budget["a b"]': { limits: { budget: { "a b": budget() } } },
    "launch.quotas[1]": { quotas: [null, lab] },
    "launch.limits.tokens.daily.lab.weekly": {
      limits: { tokens: { daily: { lab: leaf({ weekly: lab }) } } },
    },
  })) {
    const ask = (settings) => report(question({ settings }));
    ask({ launch, plugins: { "limit-check": ["daily-quota", "curfew"] } });
    assert.throws(() => ask({ launch }), {
      code: "bad-settings",
      path,
      message: /belongs at launch\.limits\.tokens\.daily/,
    });
  }
});

test("all else in the document is ignored, even a cycle or a getter that throws", () => {
  const settings = { ...organization({ lab: leaf({ note: { limit: 5 } }) }), elsewhere: leaf() };
  const broken = Object.defineProperty({}, "secret", { enumerable: true, get: assert.fail });
  Object.assign(settings.launch, {
    memory: { limit: 512 },
    self: settings.launch,
    again: settings.launch,
    broken,
  });
  delete settings.elsewhere.since;
  assert.equal(report(question({ settings, records: [used(5)] }))[0].count, 5);
});

test("the host logs once a stray that another plug-in may own, and a key in no lineage", async () => {
  const settings = organization({ lab: leaf() }, { [KEY_A]: leaf() });
  settings.plugins["limit-check"].push("curfew");
  settings.launch.curfew = { limit: 1, reset: "22:00" };
  const curfew = {
    interfaceVersion: 2,
    mayLaunch: () => null,
    mustStop: () => null,
    report: () => [],
  };
  const plugins = { curfew, "daily-quota": await import("daily-quota") };
  const { limits, logged } = host({ settings, lineages: [[KEY_A]] }, { plugins });
  for (const modelKeyId of ["bbbbbbbbbbbb", "BBBBBBBBBBBB", KEY_A.toUpperCase(), null]) {
    assert.equal((await limits.mayLaunch({ ...CLAUDE, modelKeyId })).allowed, true);
    await limits.refresh();
  }
  assert.equal(logged.length, 2);
  assert.match(
    logged.join("\n"),
    /^launch\.curfew is shaped like a quota.*\n.*bbbbbbbbbbbb, which is in no/,
  );
});

test("a field that would change a daily quota's meaning is bad-leaf", () => {
  const ask = (fields) => report(question({ settings: organization({ lab: leaf(fields) }) }));
  for (const fields of [
    { per: "month" },
    { Period: "weekly" },
    { window: 3600 },
    { unit: "usd" },
    { currency: "EUR" },
  ]) {
    assert.throws(() => ask(fields), { code: "bad-leaf", message: /is a budget/ });
  }
  assert.equal(ask({ per: "day", period: "Daily", unit: "tokens", currency: null }).length, 1);
});

test("a misnamed owner's field is bad-record in every form, unless the real one is there", async () => {
  const { account: _, ...ownerless } = used(500);
  const count = async (form, record) =>
    report(question({ records: await form([used(1), record]) }))[0].count;
  for (const form of FORMS) {
    for (const name of [
      "accountId",
      "account_id",
      "Account",
      "ACCOUNT-NAME",
      "modelKeyID",
      "model_key_id",
      "keyId",
    ]) {
      await assert.rejects(count(form, { ...ownerless, [name]: "secret" }), ({ code, message }) => {
        return (
          code === "bad-record" &&
          message.includes(`"${name}" stands in`) &&
          !message.includes("secret")
        );
      });
      assert.equal(await count(form, used(500, { modelKeyId: null, [name]: "x" })), 501);
      assert.equal(await count(form, used(500, { [name]: null })), 501);
    }
    await assert.rejects(count(form, unknown(1, { keyId: KEY_A })), { code: "bad-record" });
  }
});

test("a launch with a misnamed field fails likewise", async () => {
  assert.throws(() => mayLaunch(question({ subject: { account: "lab", keyId: KEY_A } })), {
    code: "bad-subject",
  });
  for (const launch of [{ keyId: KEY_A }, { accountId: "other" }]) {
    const { code, cause } = await host().limits.mayLaunch({ ...CLAUDE, ...launch });
    assert.deepEqual([code, cause], ["check_failed", "bad-subject"]);
  }
});

test("another spelling of an account fails that quota's strict check, while it is in the window", async () => {
  const jose = "jos\u00e9";
  for (const [own, other] of [
    ["lab", "Lab"],
    ["lab", "lab "],
    ["Lab", "lab"],
    ["lab", "la\u200bb"],
    [jose, jose.normalize("NFD")],
    [jose, "JOS\u00c9"],
  ]) {
    for (const form of FORMS) {
      const records = await form([used(500, { account: other, at: EARLIER })]);
      const input = (daily, account = own) => ({
        settings: organization({ [own]: leaf(), ops: leaf(), ...daily }),
        subject: { account },
        records,
        now: NOW,
        strict: true,
      });
      const namesBoth = ({ code, message }) =>
        code === "bad-record" && [own, other].every((name) => message.includes(`"${name}"`));
      assert.throws(() => mayLaunch(input()), namesBoth);
      assert.throws(() => mayLaunch(input({}, other)), { code: "bad-subject" });
      assert.equal(history({ ...input(), days: 1 }).length, 2);
      for (const sound of [
        { ...input(), strict: false },
        { ...input(), until: "2026-06-10T11:00:00Z" },
        input({}, "ops"),
        input({ [other]: leaf() }),
        input({ [own]: leaf({ since: NOW }) }),
      ]) {
        assert.equal(mayLaunch(sound), null);
      }
    }
  }
});

test("the host fails a budget beside a spelling that a ledger has only just gained", async () => {
  const records = FORMS[1]([used(1)]);
  const { limits } = host({
    settings: withBudgets({ b: budget({ account: "lab", unit: "tokens" }) }),
    records,
  });
  assert.equal((await limits.mayLaunch(CLAUDE)).allowed, true);
  records.append([used(500, { account: "LAB" })]);
  assert.equal((await limits.mayLaunch(CLAUDE)).cause, "bad-record");
  assert.equal((await limits.refresh()).status, "check failed");
});

test("the host fails a since that is more than 5 minutes ahead", async () => {
  const ask = (since, method) =>
    host({ settings: organization({ lab: leaf({ since }) }) }).limits[method](CLAUDE);
  assert.equal((await ask("2026-06-10T18:05:00Z", "mayLaunch")).allowed, true);
  for (const method of ["mayLaunch", "mustStop", "refresh"]) {
    assert.equal((await ask("2026-06-10T18:05:00.001Z", method)).cause, "bad-time");
  }
});
