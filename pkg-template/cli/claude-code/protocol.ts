// What Claude Code tells a hook, and how the hook answers.

import { fstatSync, readFileSync } from "node:fs";
import type { Fields } from "../../input/given.js";
import { print, printable } from "../output/terminal.js";

export interface HookEvent {
  name?: string | undefined;
  transcript?: string | undefined;
  isSubagent?: boolean;
}

/** `claude -p`, or a program on the Agent SDK. */
export const isHeadless = (): boolean =>
  process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk-") === true;

let event: HookEvent | undefined;

/** With no event to read, as when it is run by hand, the check still runs. */
export function hookEvent(): HookEvent {
  if (event) return event;
  // If the input cannot be read, that is a failure, and its answer asks for the event again.
  event = {};
  const fields = readInput();
  const text = (name: string) => (typeof fields[name] === "string" ? fields[name] : undefined);
  event = {
    name: text("hook_event_name"),
    transcript: text("transcript_path"),
    isSubagent: text("agent_id") !== undefined,
  };
  return event;
}

/** `process.stdin` would add several milliseconds to each step, to load Node's streams. */
function readInput(): Fields {
  const text = fstatSync(0).isCharacterDevice() ? "{}" : readFileSync(0, "utf8");
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

/** Ends the turn. Exit 2 would block one tool, or on `Stop` even make the model go on. */
export function stop(message: string): void {
  const { name } = hookEvent();
  const stopReason = printable(message);
  // On its own, `continue: false` lets the tool that was asked for run first.
  const hookSpecificOutput =
    name === "PreToolUse"
      ? { hookEventName: name, permissionDecision: "deny", permissionDecisionReason: stopReason }
      : undefined;
  // A headless run leaves `stopReason` out of its output.
  const systemMessage = isHeadless() ? stopReason : undefined;
  print(JSON.stringify({ continue: false, stopReason, systemMessage, hookSpecificOutput }));
}

/** The person sees it, and the model does not. */
export function tell(message: string): void {
  print(JSON.stringify({ systemMessage: printable(message) }));
}
