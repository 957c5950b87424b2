import { isObject } from "../input/given.js";
import { guardCalls } from "./calls.js";
import { Gate } from "./gate.js";
import { type Context, type Handler, type Result, Sdk } from "./sdk.js";
import { checkSetup } from "./setup.js";
import { settleTasks } from "./tasks.js";
import type { CallContext, GuardedServer, GuardOptions } from "./types.js";
import { withAdvisories, withWiderSchemas } from "./wire.js";

/** A server's guards share one way in, so that a call spends from all of them or from none. */
const guarded = new WeakMap<GuardedServer, { sdk: Sdk; gates: Gate[] }>();

/**
 * Puts every tool of an `McpServer` under the ceilings, however and whenever it is registered.
 * A set-up that would limit less than it seems to throws `bad-setup` when the server connects.
 */
export function guard<Own = CallContext>(server: GuardedServer, options: GuardOptions<Own>): void {
  const { sdk, gates } = guarded.get(server) ?? install(server);
  const gate = new Gate(sdk, options as GuardOptions<unknown>);
  gates.push(gate);
  sdk.beforeConnect(() => checkSetup(gate));
}

function install(server: GuardedServer) {
  const sdk = new Sdk(server);
  const gates: Gate[] = [];
  const after = (
    method: string,
    amend: (result: Result, context: Context) => Result | Promise<Result>,
  ) =>
    sdk.intercept(method, (handler, middleware) => {
      const next: Handler = middleware?.(handler) ?? handler;
      return async (request, context) => amend(await next(request, context), context);
    });

  /** A task's result carries the advisory, as it stands once the task is settled. */
  async function advise(result: Result, context: Context): Promise<Result> {
    const advisories = new Set<string>();
    for (const { options } of gates) {
      try {
        const [user, tier] = [await options.user(context), await options.tier?.(context)];
        await settleTasks(options.ceilings, user);
        const advisory = await options.ceilings.advisory(user as string, { tier });
        if (advisory) advisories.add(advisory);
      } catch (cause) {
        sdk.report(cause);
      }
    }
    return withAdvisories(result, [...advisories]);
  }

  sdk.intercept("tools/call", (handler, middleware) => guardCalls(sdk, gates, handler, middleware));
  after("tools/list", withWiderSchemas);
  after("tasks/result", advise);
  after("tasks/get", async (task, context) =>
    isObject(task.result) ? { ...task, result: await advise(task.result, context) } : task,
  );
  return guarded.getOrInsert(server, { sdk, gates });
}
