import { json } from "node:stream/consumers";
import { reason } from "../input/given.js";
import { printable } from "./terminal.js";

/** At these events Claude is stopping already, and a blocking answer would make it go on. */
const STOPPING = ["Stop", "SubagentStop"];

/** Runs `check` for Claude Code. Exit 2 would block one tool and leave the model spending. */
export async function answerHook(check: () => Promise<void>): Promise<void> {
  const event = await readEvent();
  if (STOPPING.includes(event)) return;
  try {
    await check();
  } catch (thrown) {
    const stopReason = printable(reason(thrown));
    // `continue: false` ends the turn, but only after the tool that was asked for has run.
    const hookSpecificOutput =
      event === "PreToolUse"
        ? { hookEventName: event, permissionDecision: "deny", permissionDecisionReason: stopReason }
        : undefined;
    console.log(JSON.stringify({ continue: false, stopReason, hookSpecificOutput }));
  }
}

/** With no event to read, as when it is run by hand, the check still runs. */
async function readEvent(): Promise<string> {
  const input = process.stdin.isTTY ? undefined : await json(process.stdin).catch(() => undefined);
  return String((input as { hook_event_name?: unknown } | undefined)?.hook_event_name);
}
