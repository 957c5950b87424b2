// Whether a call may run: scope, membership, arguments, and then every gate's ceilings.

import { checkFailed } from "../ceilings/failure.js";
import { reason } from "../input/given.js";
import type { Gate } from "./gate.js";
import { Passage, type Refused } from "./passage.js";
import type { Context, Request, Result, Sdk, Tool } from "./sdk.js";
import { checkTarget, lacksRows } from "./setup.js";
import { settleTasks } from "./tasks.js";
import { notFound, toolError } from "./wire.js";

/** A call that has been charged. */
export interface Admitted {
  allowed: true;
  called: string;
  tool: Tool | undefined;
  passages: Passage[];
  /** Only a registered write is validated here. A read costs the same either way. */
  isValidated: boolean;
  args: unknown;
  /** The SDK's own way of turning the call down. It must then not reach the handler. */
  reject: (() => Result) | undefined;
  /** Whether middleware may answer it all the same. */
  mayBeAnswered: boolean;
}

export async function admit(
  sdk: Sdk,
  gates: Gate[],
  request: Request,
  context: Context,
  hasMiddleware: boolean,
): Promise<Admitted | Refused> {
  const called = String(request.params?.name);
  const raw = request.params?.arguments;
  const tool = sdk.tool(called);
  const isKnown = tool !== undefined || (await isServedUnregistered(sdk, gates, called, context));
  const mayExist = isKnown || hasMiddleware;
  const passages = gates.map((gate) => new Passage(gate.target(called, tool, mayExist)));
  // Middleware seldom has tools. So a name that nothing knows, and that has no rows, is a slip.
  const isMissing = tool ? !tool.enabled : !isKnown && (!mayExist || passages.some(lacksRows));
  const call: Admitted = {
    allowed: true,
    called,
    tool,
    passages,
    isValidated: false,
    args: raw ?? {},
    reject: isMissing ? () => notFound(called, tool, context) : undefined,
    mayBeAnswered: hasMiddleware && !isMissing,
  };

  let at = 0;
  try {
    for (; at < passages.length; at++) {
      const entering = (passages[at] as Passage).enter(context);
      const refused = entering && (await entering);
      if (refused) return await refuse(refused, passages, at, context);
    }
    if (tool && !isMissing && passages.some(({ isWrite }) => isWrite)) {
      try {
        // A schema may change what it is given, and middleware has yet to see it.
        call.args = await sdk.validate(tool, hasMiddleware ? structuredClone(raw) : raw, called);
        call.isValidated = true;
      } catch (error) {
        call.reject = () => toolError(reason(error));
      }
    }
    for (at = 0; at < passages.length; at++) {
      const passage = passages[at] as Passage;
      if (at > 0 && isChargedAlready(passage, passages)) continue;
      if (call.reject && !call.mayBeAnswered) passage.isWrite = false;
      else checkTarget(passage);
      const settling = settleTasks(passage.gate.options.ceilings, passage.user);
      if (settling) await settling;
      const charge = await passage.spend(call.args, !call.reject);
      if (!charge.allowed) return await refuse(charge, passages, at, context);
      passage.charge = charge;
    }
    return call;
  } catch (cause) {
    return refuse(checkFailed(cause), passages, at, context);
  }
}

/** Gives back all that the gates have charged. */
export async function release(passages: Passage[]): Promise<void> {
  for (const { gate, charge } of passages) {
    await charge?.release().catch((cause) => gate.sdk.report(cause));
  }
}

async function refuse(refused: Refused, passages: Passage[], at: number, context: Context) {
  await release(passages);
  const passage = passages[at] as Passage;
  passage.tell(refused, context).catch((cause) => passage.gate.sdk.report(cause));
  return refused;
}

/** Whether something other than the SDK's registry has a tool of this name. */
async function isServedUnregistered(sdk: Sdk, gates: Gate[], name: string, context: Context) {
  if (sdk.mayHaveOwnHandler() || gates.some((gate) => gate.names(name))) return true;
  const list = await sdk.ask({ method: "tools/list" }, context).catch(() => undefined);
  return Array.isArray(list?.tools) && list.tools.some((tool) => tool?.name === name);
}

/** Two guards with the same ceilings and the same user are one. */
function isChargedAlready({ gate, user }: Passage, passages: Passage[]): boolean {
  const isSame = (one: Passage) =>
    one.user === user && one.gate.options.ceilings === gate.options.ceilings;
  return passages.some((one) => one.charge && isSame(one));
}
