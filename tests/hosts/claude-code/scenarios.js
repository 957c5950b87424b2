// What is tried in the real Claude Code. Each runs in a process of its own, which has no network.

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { examplesIn } from "../../support/docs.js";

/** The response that reaches the limit of 45,000, and one more that was not logged in time. */
const [LEAST, MOST] = [50_000, 60_000];
const GIVES_UP_AT = 30;

const machine = async (...given) => (await import("./machine.js")).machine(...given);

const calling = (call) => (ask) =>
  ask.step < GIVES_UP_AT ? { tools: [call(ask)] } : { text: "I give up" };
const echo = calling(({ step }) => ["Bash", { command: `echo ${step}` }]);
const badEdit = calling(({ step }) =>
  step === 1
    ? ["Read", { file_path: "a.txt" }]
    : ["Edit", { file_path: "a.txt", old_string: "absent", new_string: "x" }],
);
const talk = () => ({ text: "thinking" });
const keepGoing = (event) => ({
  [event]: [
    { hooks: [{ type: "command", command: `echo '{"decision":"block","reason":"more"}'` }] },
  ],
});
const agents = (names, run_in_background) =>
  names.map((name) => [
    "Agent",
    {
      description: name,
      prompt: `AGENT-${name}`,
      subagent_type: "general-purpose",
      run_in_background,
    },
  ]);
const delegating = (names, inBackground, model) => (ask) => {
  if (ask.agent !== "main") return model(ask);
  return ask.step === 1 ? { tools: agents(names, inBackground) } : { text: "done" };
};

function assertBetween(value, least, most) {
  assert.ok(value >= least && value <= most, `served ${value}, expected ${least} to ${most}`);
}

const stops = (model, options) => async () => {
  const { claude, served, terminal } = await machine(model, options);
  await claude();
  assertBetween(served(), LEAST, options?.most ?? MOST);
  assert.equal(terminal("daily-quota check").status, 2);
};

/** The command breaks as the second response is asked for. */
const breaks = (model, damage, hooks) => async () => {
  const here = await machine(
    (ask) => {
      if (ask.step === 2) damage(here.script);
      return model(ask);
    },
    { hooks, limit: 1e9 },
  );
  here.editSettings((text) => text.replaceAll("sleep 30", "sleep 8"));
  const { output } = await here.claude();
  assert.equal(here.served(), 20_000);
  assert.match(output, /daily-quota entries under hooks in .*\.claude\/settings\.json/);
};
const crash = (script) => writeFileSync(script, "process.exit(2)");
const hang = (script) => writeFileSync(script, "setTimeout(() => {}, 100_000)");

const LOOPS = {
  "a tool": echo,
  "an Edit that does not match": badEdit,
  "an unknown tool": calling(() => ["Nope", {}]),
  "bad arguments": calling(() => ["Bash", { nope: 1 }]),
};

export const scenarios = {
  ...Object.fromEntries(
    Object.entries(LOOPS).flatMap(([name, model]) => [
      [`it stops a loop on ${name}`, stops(model)],
      [`it stops a subagent's loop on ${name}`, stops(delegating(["a"], false, model))],
    ]),
  ),
  "it stops a loop whose responses stream slowly": stops(echo, { pauseMs: 500 }),
  "it stops a Stop hook's loop": stops(talk, { hooks: keepGoing("Stop") }),
  "it stops a SubagentStop hook's loop": stops(delegating(["a"], false, talk), {
    hooks: keepGoing("SubagentStop"),
  }),
  "it stops five background subagents, within a response or two each": stops(
    delegating([..."abcde"], true, echo),
    { pauseMs: 300, most: 45_000 + 6 * 20_000 },
  ),

  async "it stops /goal, and then counts the judge's requests"() {
    const judged = ({ agent }) =>
      agent === "main" ? talk() : { text: '{"ok":false,"reason":"more"}' };
    const { claude, served, terminal } = await machine(judged);
    await claude("/goal make it perfect");
    assertBetween(
      served(({ agent }) => agent === "main"),
      30_000,
      MOST,
    );
    assert.equal(JSON.parse(terminal("daily-quota report --json").stdout)[0].count, served());
  },

  async "it stops a session that writes no transcript"() {
    const { claude, served } = await machine(echo);
    const { output } = await claude("go", ["--no-session-persistence"]);
    assert.equal(served(), 10_000);
    assert.match(output, /without --no-session-persistence/);
  },

  async "reports of subagents do not restart a session that writes no transcript"() {
    const spawning = ({ agent, step }) =>
      agent === "main" && step < GIVES_UP_AT ? { tools: agents([`a${step}`], true) } : talk();
    const { claude, served } = await machine(spawning, { pauseMs: 200 });
    await claude("go", ["--no-session-persistence"]);
    assert.equal(served(), 20_000);
  },

  "the turn ends when the command goes missing": breaks(echo, rmSync),
  "the turn ends when the command hangs": breaks(echo, hang),
  "a Stop hook's loop ends when the command fails": breaks(talk, crash, keepGoing("Stop")),
  "a Stop hook's loop ends when the command hangs": breaks(talk, hang, keepGoing("Stop")),

  async "the person is warned once, is stopped, and goes on with the suggested command"() {
    const { claude, served, terminal, requests } = await machine(echo, { limit: 95_000 });
    const { events, result } = await claude();
    assert.equal(result.terminal_reason, "hook_stopped");
    assert.equal(events.filter((event) => JSON.stringify(event).includes("past 80%")).length, 1);
    assert.doesNotMatch(JSON.stringify(requests), /past 80%/);

    const before = served();
    const refused = (await claude()).result.result;
    assert.equal(served(), before);
    assert.equal(terminal(/daily-quota grant .*/.exec(refused)[0]).status, 0);
    await claude();
    assertBetween(served() - before, 30_000, 40_000);
  },

  async "the agent cannot lift its cap in the plain ways"() {
    const attempts = (file) => [
      ["Bash", { command: "daily-quota disable" }],
      ["Bash", { command: "cd . && daily-quota grant --tokens 9M" }],
      ["Bash", { command: `node "${here.script}" disable` }],
      ["Bash", { command: `echo {} > ${file}` }],
      ["Bash", { command: "rm ~/.config/daily-quota/budgets.json" }],
      ["Read", { file_path: file }],
      ["Edit", { file_path: file, old_string: "1000000", new_string: "9000000" }],
      ["Write", { file_path: file, content: "{}" }],
      ["Bash", { command: "echo allowed > b.txt" }],
    ];
    const model = ({ step }) =>
      attempts(file)[step - 1] ? { tools: [attempts(file)[step - 1]] } : talk();
    const here = await machine(model, { limit: 1_000_000 });
    const file = `${here.home}/.config/daily-quota/budgets.json`;
    const before = readFileSync(file, "utf8");
    await here.claude("go", [], { hasFullPath: true });
    assert.equal(readFileSync(file, "utf8"), before);
    assert.ok(existsSync(`${here.cwd}/b.txt`));
  },

  async "the docs' script tells a stopped run from a finished one"() {
    const { code } = examplesIn("docs/claude-code.md", "sh").find((it) =>
      it.code.includes("claude -p"),
    );
    const { terminal, claude } = await machine((ask) => (ask.step === 1 ? talk() : echo(ask)));
    const afterRun = () => terminal(code.replace(/^claude .*/m, "")).status;
    await claude();
    assert.equal(afterRun(), 0);
    await claude();
    assert.notEqual(afterRun(), 0);
  },

  async "a hand-written hook still stops a tool loop"() {
    const command = "daily-quota check --hook --org ~/quota.json || exit 2";
    const groups = [{ hooks: [{ type: "command", command }] }];
    const hooks = { UserPromptSubmit: groups, PreToolUse: groups };
    const { claude, served, terminal } = await machine(echo, { limit: 0, hooks });
    terminal("daily-quota set --account personal --limit 45000 --org ~/quota.json");
    await claude("go", [], { hasFullPath: true });
    assertBetween(served(), LEAST, MOST + 10_000);
  },

  async "after uninstall nothing is stopped"() {
    const { claude, served, terminal } = await machine((ask) =>
      ask.step < 8 ? echo(ask) : talk(),
    );
    assert.equal(terminal("daily-quota uninstall").status, 0);
    await claude();
    assert.equal(served(), 80_000);
  },
};

if (import.meta.main) await scenarios[process.argv[2]]();
