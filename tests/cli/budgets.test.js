import assert from "node:assert/strict";
import { test } from "node:test";
import { workspace } from "../support/cli.js";
import { budget, leaf, NOW, organization, used, withBudgets } from "../support/fixtures.js";

function starting(settings, records = [used(500, { cost: 16.4, at: "2026-06-10T12:00:00Z" })]) {
  const space = workspace({ "organization.json": settings, "r.json": records });
  return {
    ...space,
    edit: (words) => space.run(`${words} --now ${NOW}`),
    ask: (words) => space.run(`${words} --records r.json --now ${NOW}`),
    budgets: () => JSON.parse(space.text()).launch.limits.budgets,
  };
}

test("a budget is set, topped up, reset, renamed and removed", async () => {
  const { edit, ask, budgets } = starting(organization({}));
  const set = await edit(
    "set --budget b --usd $15 --per month --on 5 --account lab --warn-at 50,90",
  );
  assert.match(
    set.stdout,
    /^Set budget b: \$15\.00 a month for account lab from day 5 at 00:00 Asia\/Tokyo, counted over the whole/,
  );
  const fields = {
    per: "month",
    on: 5,
    limit: 15,
    account: "lab",
    warnAt: [50, 90],
    reset: "00:00",
    timeZone: "Asia/Tokyo",
  };
  assert.deepEqual(budgets(), { b: budget(fields) });
  assert.match(
    (await ask("check")).stderr,
    /^Budget "b" is spent\. \$16\.40 of this month's \$15\.00/,
  );

  assert.match(
    (await edit("grant --usd 20")).stdout,
    /has \$20\.00 on top of its \$15\.00 until 2026-07-05 00:00/,
  );
  assert.equal((await ask("check")).stdout, "Allowed. $18.60 remain this month.\n");
  assert.match(
    (await ask("report")).stdout,
    /\$16\.40 .*\$18\.60 .*\n.*budget on account lab .*fine this month .*of \$15\.00 \+ \$20\.00/,
  );
  assert.match((await ask("history --days 2")).stdout, /\$15\.00 a month.*\$16\.40 .*\$0\.00 /s);

  await edit("reset --budget b");
  assert.deepEqual(budgets(), { b: budget({ ...fields, since: NOW }) });
  await edit("move --budget b --to c");
  assert.deepEqual(budgets(), { c: budget(fields) });
  await edit("remove --budget c");
  assert.deepEqual(budgets(), {});
});

test("a budget that is set with no owner covers every record", async () => {
  const { edit, ask } = starting(organization({}), [used(500, { account: "other" })]);
  await edit("set --budget all --tokens 500 --per week");
  assert.match((await ask("check --harness pi")).stderr, /^Budget "all" is spent/);
});

test("an edit that is in doubt exits 2, says why and writes nothing", async () => {
  const { run, text } = starting(withBudgets({ a: budget(), b: budget() }, { lab: leaf() }));
  const before = text();
  for (const [words, cause] of Object.entries({
    "grant --usd 5": /--budget: a, b\./,
    "grant --budget a": /--usd N or --tokens N/,
    "grant --budget a --tokens 5": /with --usd N/,
    "set --budget c --per week": /--usd N or --tokens N/,
    "set --budget a --limit 5": /--usd N or --tokens N/,
    "set --budget a --usd 1,5": /^bad-leaf/,
    "set --budget a --warn-at 50,100": /warnAt/,
    "set --usd 5": /--budget NAME/,
    "set --account * --limit 5": /budget with no owner/,
    "reset --now 2072-01-06T00:00:00Z": /in the future/,
    "set --account new --limit 5 --now 2072-01-06T00:00:00+00": /in the future/,
    "move --to labb": /launch\.account\.name/,
    "remove --budget a --account lab": /cannot be used with/,
  })) {
    const { status, stderr } = await run(words);
    assert.deepEqual([status, text()], [2, before], words);
    assert.match(stderr, cause);
  }
  assert.equal((await run("move --to labb --force")).status, 0);
});

test("set says so when the day's start moves", async () => {
  const { edit } = starting(organization({ lab: leaf() }));
  assert.match(
    (await edit("set --reset 12:00")).stdout,
    /start moves from 2026-06-10 05:00 to 2026-06-10 12:00/,
  );
  assert.doesNotMatch((await edit("set --limit 5")).stdout, /moves/);
});

test("check refuses when the plug-in is not listed, until that is made plain", async () => {
  const { launch } = organization({ lab: leaf() });
  for (const rest of [
    {},
    { plugin: { "limit-check": ["daily-quota"] } },
    { plugins: { "limit-check": ["daily-qouta"] } },
  ]) {
    const { ask } = starting({ launch, ...rest });
    const { status, stderr } = await ask("check");
    assert.equal(status, 2);
    assert.match(stderr, /does not list "daily-quota"/);
  }
});

test("beside another plug-in, check answers for daily-quota, and disable lets work go on", async () => {
  const plugins = { "limit-check": ["curfew", "daily-quota"] };
  const { edit, ask } = starting({ ...organization({ lab: leaf() }), plugins });
  await edit("disable");
  assert.match((await ask("check")).stdout, /^Allowed: daily-quota is not enabled/);
  await edit("enable");
  assert.match((await ask("check")).stderr, /^Daily quota spent/);
});

test("disable and reset work on a file that fails the checks", async () => {
  const settings = organization({ lab: leaf({ period: "month", since: "2072-01-06T00:00:00Z" }) });
  settings.launch.limits.tokens.dialy = { lab: leaf() };
  const { edit, ask, tokens } = starting(settings);
  assert.match(
    (await ask("check")).stderr,
    /bad-settings: organization\.json:\d+: launch\.limits\.tokens\.dialy\.lab/,
  );
  assert.equal((await edit("reset")).status, 0);
  assert.equal(tokens().daily.lab.since, NOW);
  await edit("disable");
  assert.equal((await ask("check")).status, 0);
});

test("report shows the usage that no quota covers, and fails for another spelling", async () => {
  const report = (account) =>
    starting(organization({ lab: leaf() }), [used(5000, { account })]).ask("report");
  assert.match(
    (await report("labb")).stdout,
    /No quota covers 5,000 tokens used today on account "labb"/,
  );
  assert.match(
    (await report("Lab")).stderr,
    /^bad-record: the record at 2026-06-10T18.*"Lab".*"lab"/,
  );
});

test("disable and reset work when the budgets are not a level", async () => {
  const { edit, ask, text } = starting(withBudgets([budget()], { lab: leaf() }));
  const before = text();
  assert.match((await ask("check")).stderr, /launch\.limits\.budgets is an array/);
  assert.match((await edit("set --limit 5")).stderr, /^bad-settings: organization\.json:\d+: /);
  await edit("reset");
  assert.equal(text(), before.replace(leaf().since, NOW));
  assert.equal((await edit("disable")).status, 0);
  assert.equal((await ask("check")).status, 0);
  assert.equal((await ask("check --hook")).stdout, "");
});

test("a budget that lacks a cost does not hide another quota's count in a history", async () => {
  const since = "2026-06-10T11:00:00Z";
  const budgets = { a: budget({ since }), b: budget({ since, unit: "tokens" }) };
  const records = [used(500), used(7, { at: "2026-06-10T10:30:00Z", cost: 1 })];
  const { stdout } = await starting(withBudgets(budgets, { lab: leaf({ since }) }), records).ask(
    "history",
  );
  assert.match(stdout, /spent/);
  assert.deepEqual(stdout.match(/(?<=set or reset).*/g), [
    ": 500 tokens today.",
    ".",
    ": 500 tokens this week.",
  ]);
});

test("a limit and a top-up are shown as they are set, not to the cent", async () => {
  const { edit, ask } = starting(organization({}));
  assert.match((await edit("set --budget b --usd 1.005")).stdout, /\$1\.005 a day .* of today\./);
  assert.match((await edit("grant --usd 0.015")).stdout, /\$0\.015 on top of its \$1\.005/);
  assert.match((await ask("report")).stdout, /of \$1\.005 \+ \$0\.015/);
});

test("set says whom a budget no longer limits, and that its top-up is gone", async () => {
  const { edit } = starting(withBudgets({ b: budget({ account: "lab" }) }));
  await edit("grant --usd 5");
  assert.doesNotMatch((await edit("set --budget b --account lab")).stdout, /Until|lapsed/);
  assert.match(
    (await edit("set --budget b --account labb")).stdout,
    /Until now it was for account lab\. Its top-up of \$5\.00 has lapsed\./,
  );
});

test("with only budgets set, an edit that names nothing lists them", async () => {
  const { edit } = starting(withBudgets({ a: budget(), b: budget() }));
  assert.match((await edit("reset")).stderr, /--budget: a, b\./);
  assert.equal((await edit("set --limit 5")).status, 0);
  assert.equal((await edit("reset")).status, 0);
});

test("records that name nobody are read when no quota has an owner", async () => {
  const records = [used(500, { account: undefined, cost: 30 })];
  const check = (daily) => starting(withBudgets({ all: budget() }, daily), records).ask("check");
  assert.match((await check()).stderr, /^Budget "all" is spent\. \$30\.00/);
  assert.match((await check({ lab: leaf() })).stderr, /r\.json has no record with an account/);
});
