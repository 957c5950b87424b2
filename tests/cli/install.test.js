import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { home } from "../support/claude-code.js";
import { leaf, organization } from "../support/fixtures.js";

const read = (file) => readFileSync(file, "utf8");
const budgetsIn = (file) => JSON.parse(read(file)).launch.limits.budgets;
const command = (line) => ({ type: "command", command: line });

async function succeeds({ run }, words) {
  const { status, stdout, stderr } = await run(words);
  assert.equal(status, 0, stderr);
  return stdout;
}

test("install counts what was spent before it, and the status line works with no PATH", async () => {
  const here = home();
  here.spend(826_000);
  assert.match(
    await succeeds(here, "install --usd 100 --per week"),
    /^\$12\.39 of \$100 this week$/m,
  );
  await succeeds(here, "install --usd 20");
  const line = "$12.39 of $20 today · $12.39 of $100 this week\n";
  assert.equal(await succeeds(here, "status"), line);
  assert.equal(here.shell(here.settings().statusLine.command, "{}").stdout, line);
  await succeeds(here, "disable");
  assert.match(await succeeds(here, "status"), /this week · not enforced$/m);
  assert.match(await succeeds(here, "install --usd 10"), /Daily budget spent/);
  assert.equal(here.hook("UserPromptSubmit").continue, false);
});

test("running it again changes the amount, and no byte of Claude Code's settings", async () => {
  const here = home();
  await succeeds(here, "install --usd 20");
  const before = read(here.settingsFile);
  for (const words of ["install --usd 30", "install --tokens 5M", "install"])
    await succeeds(here, words);
  assert.equal(read(here.settingsFile), before);
  const limits = Object.entries(budgetsIn(here.userFile)).map(([name, { limit }]) => [name, limit]);
  assert.deepEqual(Object.fromEntries(limits), { "day-usd": 30, "day-tokens": 5_000_000 });
});

test("it renews entries whose paths have moved", async () => {
  const here = home();
  await succeeds(here, "install --usd 20");
  const before = here.settings();
  writeFileSync(
    here.settingsFile,
    read(here.settingsFile).replaceAll(process.execPath, "/gone/node"),
  );
  await succeeds(here, "install");
  assert.deepEqual(here.settings(), before);
});

const OWN = {
  model: "opus",
  hooks: { Stop: [{ hooks: [command("say done")] }], PostToolBatch: [] },
  permissions: { allow: ["Read"], deny: ["Bash(daily-quota *)", "WebFetch"] },
  statusLine: command("mine"),
};

for (const [name, text] of Object.entries({
  "an empty object": "{}",
  "empty levels": '{ "hooks": {}, "permissions": { "deny": [] } }\n',
  "one line": JSON.stringify(OWN),
  "tabs, CRLF and a BOM": `\ufeff${JSON.stringify(OWN, null, "\t").replaceAll("\n", "\r\n")}\r\n`,
  "odd spellings":
    '{\n    "env" : {"A":"\\u00e9"},   "n": 1.50e1,\n    "n2": 12345678901234567890\n}',
})) {
  test(`uninstall gives back every byte of ${name}`, async () => {
    const here = home({ "settings.json": text });
    await succeeds(here, "install --usd 20");
    await succeeds(here, "install --usd 100 --per week");
    assert.match(read(here.settingsFile), /SubagentStop/);
    await succeeds(here, "uninstall");
    assert.equal(read(here.settingsFile), text);
    assert.deepEqual(
      readdirSync(dirname(here.userFile)).filter((file) => file.endsWith(".json")),
      [],
    );
  });
}

test("the person's own hooks, rules and status line stay", async () => {
  const here = home({ "settings.json": OWN });
  assert.match(await succeeds(here, "install --usd 20"), /Your status line is kept/);
  const { hooks, permissions, statusLine } = here.settings();
  assert.deepEqual([hooks.Stop[0], statusLine], [OWN.hooks.Stop[0], OWN.statusLine]);
  assert.deepEqual(permissions.deny.slice(0, 2), OWN.permissions.deny);
});

test("uninstall removes a file that install created, and keeps what was added since", async () => {
  const here = home();
  await succeeds(here, "install --usd 20");
  await succeeds(here, "uninstall");
  assert.equal(existsSync(here.settingsFile), false);
  assert.match(await succeeds(here, "uninstall"), /has added nothing/);

  await succeeds(here, "install --usd 20");
  await succeeds(here, "set --budget mine --usd 5");
  const later = here.settings();
  later.hooks.Stop[0].hooks.push(command("say done"));
  later.permissions.deny.push("WebFetch");
  writeFileSync(here.settingsFile, JSON.stringify({ ...later, statusLine: command("mine") }));
  await succeeds(here, "uninstall");
  assert.deepEqual(here.settings(), {
    hooks: { Stop: OWN.hooks.Stop },
    permissions: { deny: ["WebFetch"] },
    statusLine: command("mine"),
  });
  assert.deepEqual(Object.keys(budgetsIn(here.userFile)), ["mine"]);
});

test("uninstall works when the budgets are damaged or gone", async () => {
  for (const damage of [
    (file) => rmSync(dirname(file), { recursive: true }),
    (file) => writeFileSync(file, "{"),
  ]) {
    const here = home({ "settings.json": { model: "opus" } });
    await succeeds(here, "install --usd 20");
    damage(here.userFile);
    assert.match(here.hook("UserPromptSubmit").stopReason, /budgets\.json.*daily-quota uninstall/);
    await succeeds(here, "uninstall");
    assert.deepEqual(here.settings(), { model: "opus" });
  }
});

test("the budgets stay while a second Claude Code folder uses them", async () => {
  const here = home();
  await succeeds(here, "install --usd 20");
  here.env.CLAUDE_CONFIG_DIR = join(here.folder, "work");
  await succeeds(here, "install");
  assert.match(await succeeds(here, "uninstall"), /budgets are kept/);
  assert.equal(here.hook("UserPromptSubmit"), "");
});

test("it replaces a hand-written hook, and leaves one that does more", async () => {
  const recipe = command("daily-quota check --hook --org ~/quota.json || exit 2");
  const others = [
    command("lint && daily-quota check --hook"),
    command("daily-quota check --hook --records r"),
  ];
  const hooks = {
    UserPromptSubmit: [{ hooks: [recipe, ...others] }],
    PreToolUse: [{ hooks: [recipe] }],
  };
  const here = home({ "settings.json": { hooks } });
  assert.match(await succeeds(here, "install --usd 20"), /replaces this hook.*~\/quota\.json/);
  await succeeds(here, "uninstall");
  assert.deepEqual(here.settings(), { hooks: { UserPromptSubmit: [{ hooks: others }] } });
});

test("settings that cannot be read, or that run no hook, are refused with nothing written", async () => {
  for (const [text, cause] of [
    ['{ "model": "opus", }', /settings\.json:1 .*trailing comma/],
    ["[]", /expected an object/],
    ['{ "hooks": { "Stop": {} } }', /hooks\.Stop in .* expected an array/],
    ['{ "permissions": { "deny": "Bash" } }', /permissions\.deny in/],
    ['{ "disableAllHooks": true }', /nothing could stop/],
  ]) {
    const here = home({ "settings.json": text });
    const { status, stderr } = await here.run("install --usd 20");
    assert.deepEqual(
      [status, read(here.settingsFile), existsSync(here.userFile)],
      [2, text, false],
    );
    assert.match(stderr, cause);
  }
});

test("a hook that fails its test is not installed", async () => {
  const settings = organization({ lab: leaf({ since: "2072-01-01T00:00:00Z" }) });
  const here = home({ ".config/daily-quota/budgets.json": settings });
  const { status, stderr } = await here.run("install --usd 20");
  assert.deepEqual([status, existsSync(here.settingsFile)], [2, false]);
  assert.match(stderr, /2072.*settings are as they were/);

  const unlisted = { ...organization({ lab: leaf() }), plugins: {} };
  writeFileSync(here.userFile, JSON.stringify(unlisted));
  assert.match((await here.run("install")).stderr, /failed its test.*limit-check/);
  assert.equal(existsSync(here.settingsFile), false);
});

test("it renews the hooks of a spent budget that is turned off, and leaves it off", async () => {
  const here = home();
  await succeeds(here, "install --usd 0");
  await succeeds(here, "disable");
  assert.match(await succeeds(here, "install"), /not enforced\n$/);
  assert.equal(here.hook("UserPromptSubmit"), "");
});

test("a bad amount or period changes nothing", async () => {
  const here = home();
  for (const words of ["--usd -1", "--usd ten", "--usd 1 --tokens 1", "--usd 1 --per year"]) {
    assert.equal((await here.run(`install ${words}`)).status, 2, words);
  }
  assert.deepEqual([here.settingsFile, here.userFile].filter(existsSync), []);
});

test("with no amount it shows recent days, suggests one and changes nothing", async () => {
  const here = home();
  assert.match(await succeeds(here, "install"), /daily-quota install --usd 20$/m);
  assert.equal(await succeeds(here, "status"), "$0 today · no budget\n");
  here.spend(2_000_000);
  assert.match(await succeeds(here, "install"), /2,000,000.*install --usd 38$/ms);
  assert.equal(await succeeds(here, "status"), "$30 today · no budget\n");
  assert.deepEqual([here.settingsFile, here.userFile].filter(existsSync), []);
});

test("other commands use the working folder's file, else the user's, whose records are Claude Code's", async () => {
  const here = home();
  await succeeds(here, "install --tokens 100");
  assert.match(await succeeds(here, "check"), /^Allowed/);
  here.spend(100);
  const ids = async (words) =>
    JSON.parse(await succeeds(here, words)).map(({ id, count }) => [id, count]);
  assert.deepEqual(await ids("report --json"), [["day-tokens", 100]]);
  assert.equal((await here.run("check")).status, 2);

  writeFileSync(
    join(here.folder, "organization.json"),
    JSON.stringify(organization({ lab: leaf({ limit: 1e9 }) })),
  );
  assert.match((await here.run("report")).stderr, /a source of records/);
  assert.equal((await ids("report --json --claude-code"))[0][0], "lab");
  assert.deepEqual(await ids("report --json --org .config/daily-quota/budgets.json"), [
    ["day-tokens", 100],
  ]);
  assert.equal(await succeeds(here, "status"), "100 of 100 tokens today (spent)\n");
  assert.equal(here.hook("UserPromptSubmit").continue, false);
});

test("after a first set, history and report agree that nothing is spent", async () => {
  const here = home();
  here.spend(160);
  await succeeds(here, "set --account personal --limit 100");
  assert.ok(existsSync(join(here.folder, "organization.json")));
  assert.match(await succeeds(here, "report --claude-code"), /fine/);
  const history = await succeeds(here, "history --claude-code");
  assert.doesNotMatch(history, /spent/);
  assert.match(history, /counts only from/);
});
