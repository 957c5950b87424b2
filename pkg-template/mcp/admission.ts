// Whether a call may run: scope, membership, arguments, and then every gate's ceilings.

import { checkFailed } from "../ceilings/failure.js";
import { isThenable } from "../input/deadline.js";
import { reason } from "../input/given.js";
import type { Gate, Passage, Refused } from "./gate.js";
import type { Context, Request, Result, Sdk, Tool } from "./sdk.js";
import { checkTarget, lacksRows } from "./setup.js";
import { settleTasks } from "./tasks.js";
import type { ToolArguments } from "./types.js";
import { notFound, toolError } from "./wire.js";

/** A call that has been charged. */
export interface Admitted {
  allowed: true;
  called: string;
  tool: Tool | undefined;
  passages: Passage[];
  /** A registered write tool's arguments. A read costs the same either way, so the SDK sees to it. */
  validated: { args: unknown } | undefined;
  /** The SDK's own way of turning the call down. It must then not reach the handler. */
  reject: (() => Result) | undefined;
  /** Whether middleware may answer it all the same. */
  mayBeAnswered: boolean;
}

/** Most callbacks answer at once, and each needless `await` would add to every call's time. */
export async function admit(
  sdk: Sdk,
  gates: Gate[],
  request: Request,
  context: Context,
  hasMiddleware: boolean,
): Promise<Admitted | Refused> {
  const [called, raw] = [String(request.params?.name), request.params?.arguments];
  const tool = sdk.tool(called);
  const isKnown = tool !== undefined || (await isServedUnregistered(sdk, gates, called, context));
  const passages = gates.map((gate) => gate.open(called, tool, isKnown || hasMiddleware));

  let passage = passages[0] as Passage;
  let refused: Refused | undefined;
  const call: Admitted = {
    allowed: true,
    called,
    tool,
    passages,
    validated: undefined,
    reject: undefined,
    mayBeAnswered: hasMiddleware,
  };
  try {
    for (passage of passages) {
      if (passage.gate.needsPermission(passage))
        refused = await passage.gate.forbids(passage, context);
      if (refused) return await refuse(refused, passage, passages, context);
    }
    for (passage of passages) {
      const { options } = passage.gate;
      const user = options.user(context);
      passage.user = isThenable(user) ? await user : user;
      const tier = options.tier?.(context);
      passage.tier = isThenable(tier) ? await tier : tier;
    }

    if (tool ? !tool.enabled : !isKnown && (!hasMiddleware || passages.some(lacksRows))) {
      call.reject = () => notFound(called, tool, context);
      call.mayBeAnswered = false;
    } else if (tool && passages.some(({ isWrite }) => isWrite)) {
      try {
        // A schema may change what it is given, and middleware has yet to see it.
        call.validated = {
          args: await sdk.validate(tool, hasMiddleware ? structuredClone(raw) : raw, called),
        };
      } catch (error) {
        call.reject = () => toolError(reason(error));
      }
    }

    for (passage of passages) {
      const { gate, name, rule, user, tier } = passage;
      const { ceilings } = gate.options;
      if (isChargedAlready(passage, passages)) continue;
      if (call.reject && !call.mayBeAnswered) passage.isWrite = false;
      else checkTarget(passage);
      if (passage.isWrite) {
        const args = (call.validated ? call.validated.args : (raw ?? {})) as ToolArguments;
        const rows =
          typeof rule.rows !== "function"
            ? rule.rows
            : call.reject
              ? guess(rule.rows, args)
              : rule.rows(args);
        passage.rows = isThenable(rows) ? await rows : rows;
      }
      const settling = settleTasks(ceilings, user);
      if (settling) await settling;
      const { isWrite: write, rows } = passage;
      const charge = await ceilings.charge({ user: user as string, tool: name, write, rows, tier });
      if (!charge.allowed) return await refuse(charge, passage, passages, context);
      passage.charge = charge;
    }
    return call;
  } catch (cause) {
    return refuse(checkFailed(cause), passage, passages, context);
  }
}

/** Gives back all that the gates have charged. */
export async function release(passages: Passage[]): Promise<void> {
  for (const { gate, charge } of passages) {
    await charge?.release().catch((cause) => gate.sdk.report(cause));
  }
}

async function refuse(refused: Refused, at: Passage, passages: Passage[], context: Context) {
  await release(passages);
  at.gate.tell(refused, at, context).catch((cause) => at.gate.sdk.report(cause));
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
  const { ceilings } = gate.options;
  return passages.some(
    (one) => one.charge && one.user === user && one.gate.options.ceilings === ceilings,
  );
}

/** The rows of arguments that are not valid, in case middleware answers them. */
async function guess(rows: (args: ToolArguments) => unknown, args: ToolArguments): Promise<number> {
  const guessed = await Promise.try(rows, args).catch(() => 0);
  return Number.isSafeInteger(guessed) ? Math.max(guessed as number, 0) : 0;
}
