// `install` and `uninstall`.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { quotasOf } from "../../document/levels.js";
import { readJsonFile } from "../../files/json-file.js";
import { reason } from "../../input/given.js";
import { changeJsonFile } from "../disk/change-json-file.js";
import { fileError } from "../disk/file-error.js";
import { print, printError } from "../output/terminal.js";
import { allowance } from "../output/words.js";
import { userFile } from "../sources/defaults.js";
import { Inputs } from "../sources/inputs.js";
import { type Cap, removeBudgets, setBudget } from "./budgets.js";
import {
  entriesFor,
  type Hook,
  isHandWritten,
  isOurHook,
  isOurStatusLine,
  settingsFile,
} from "./entries.js";
import {
  type ClaudeSettings,
  checkHooksRun,
  checkShape,
  hooksIn,
  withEntries,
  withoutEntries,
} from "./merge.js";
import { keepReceipt, type Receipt, receipts } from "./receipt.js";
import { entriesOf } from "./status.js";
import { suggest } from "./suggest.js";
import { spent, statusLine } from "./wording.js";

interface InstallOptions {
  usd?: number;
  tokens?: number;
  per: Cap["per"];
}

const NOTHING: Receipt = { rules: [], levels: [], isCreated: false };

export async function install({ usd, tokens, per }: InstallOptions): Promise<void> {
  const [org, file, limit] = [userFile(), settingsFile(), usd ?? tokens];
  const inputs = () => new Inputs({ org, claudeCode: true });
  if (limit === undefined) {
    const settings = existsSync(org) ? inputs().organization.value : {};
    if (quotasOf(settings).length === 0) return suggest(per, settings);
  }

  // All that can be refused comes before the first write.
  const before = readSettings(file);
  checkHooksRun(before, file);
  const earlier = receiptOf(file, before);
  if (limit !== undefined)
    print(await setBudget({ per, unit: usd === undefined ? "tokens" : "usd", limit }));

  try {
    const written = inputs();
    const standing = await entriesOf(written);
    const isEnabled = written.isEnabled();
    const refusal =
      isEnabled && standing.some(({ spent }) => spent) ? spent(standing, org) : undefined;
    tryHook(entriesFor(org, file).hooks.UserPromptSubmit as Hook, refusal !== undefined);
    await addEntries(org, file, earlier);
    print(statusLine(standing, isEnabled));
    if (refusal) print(refusal);
  } catch (cause) {
    throw new Error(`${reason(cause)}. Claude Code's settings are as they were.`, { cause });
  }
}

async function addEntries(org: string, file: string, earlier: Receipt): Promise<void> {
  const sentences = [`The hook works, and is in ${file}. Restart any Claude Code that is running.`];
  let receipt = earlier;
  const change = ({ value }: { value: ClaudeSettings }) => {
    checkShape(value, file);
    const { settings, added } = withEntries(value, entriesFor(org, file), earlier);
    receipt = { ...earlier, ...added };
    for (const command of new Set(
      hooksIn(value)
        .filter(isHandWritten)
        .map((it) => it.command),
    )) {
      sentences.push(`It replaces this hook, whose quotas no longer stop Claude Code: ${command}`);
    }
    if (!isOurStatusLine(settings.statusLine)) {
      sentences.push(
        "Your status line is kept. To see your budgets in it, call daily-quota status.",
      );
    }
    return settings;
  };
  const { isCreated } = await changeJsonFile(file, change, { first: {} });
  await keepReceipt(file, { ...receipt, isCreated: isCreated || earlier.isCreated });
  for (const sentence of sentences) print(sentence);
}

/** Runs it as cron would. A hook that fails would lock the person out, so it is tried first. */
function tryHook({ command }: Hook, isSpent: boolean): void {
  // A subagent's event uses up none of the person's warnings.
  const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", agent_id: "install" });
  const env = { ...process.env, PATH: "" };
  const shell = process.platform === "win32" ? "bash" : "/bin/sh";
  const { stdout, stderr, error } = spawnSync(shell, ["-c", command], {
    input,
    env,
    encoding: "utf8",
  });
  if (error) throw error;
  const { stopReason = "" } = JSON.parse(stdout || "{}");
  if (/^\w+ (budget|quota) spent/.test(stopReason) || (stopReason === "" && !isSpent)) return;
  throw new Error(`The hook failed its test: ${stderr.trim() || stopReason || "it stops nothing"}`);
}

export async function uninstall(): Promise<void> {
  const file = settingsFile();
  const before = readSettings(file);
  const receipt = receiptOf(file, before);
  const isInstalled = receipt !== NOTHING || isOurStatusLine(before.statusLine);
  if (!isInstalled) return print(`daily-quota install has added nothing to ${file}.`);

  if (existsSync(file)) {
    await changeJsonFile<ClaudeSettings>(file, ({ value }) => withoutEntries(value, receipt));
    if (receipt.isCreated && Object.keys(readSettings(file)).length === 0)
      rmSync(realpathSync(file));
  }
  await keepReceipt(file, undefined);
  print(`Took daily-quota's entries out of ${file}.`);

  const [other] = Object.keys(receipts());
  if (other) return print(`The budgets are kept, since ${other} uses them too.`);
  if (!existsSync(userFile())) return;
  try {
    for (const cap of await removeBudgets()) print(`Removed the budget of ${allowance(cap)}.`);
  } catch (thrown) {
    // The way out of a damaged file must not fail on that file.
    printError(`The budgets are left as they are: ${reason(thrown)}`);
  }
}

function readSettings(file: string): ClaudeSettings {
  try {
    const { value } = readJsonFile<ClaudeSettings>(file, readFileSync(file));
    checkShape(value, file);
    return value;
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code === "ENOENT") return {};
    throw fileError(file, thrown);
  }
}

/** Settings that were copied from another machine have our hooks, and no receipt. */
function receiptOf(file: string, settings: ClaudeSettings): Receipt {
  const kept = receipts()[file];
  if (kept || !hooksIn(settings).some(isOurHook)) return kept ?? NOTHING;
  return { ...withEntries({}, entriesFor(userFile(), file), NOTHING).added, isCreated: false };
}
