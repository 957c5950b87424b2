import { checkFailed } from "../ceilings/failure.js";
import { engine } from "../ceilings/rules.js";
import type { Allowed, CheckFailed } from "../ceilings/types.js";
import { unexpected } from "../input/given.js";
import { asAsked, type Context, type Request, type Result, Sdk, type Validated } from "./sdk.js";
import { checkSetup } from "./setup.js";
import { type Target, Targets } from "./targets.js";
import type { CallContext, GuardedServer, GuardOptions, RefusalCode, ToolRule } from "./types.js";
import { refusal, withAdvisory, withWiderSchemas } from "./wire.js";

type Refused = { allowed: false; code: RefusalCode; message: string } | CheckFailed;

interface Admitted {
  allowed: true;
  charge: Allowed;
  /** Undefined for a read, which the server validates by itself. */
  validated: Validated | undefined;
  user: string;
  rows: number | undefined;
}

/**
 * Puts every tool of an `McpServer` under the ceilings, however and whenever it is registered.
 * A set-up that would limit less than it seems to throws `bad-setup` when the server connects.
 */
export function guard<Own = CallContext>(server: GuardedServer, options: GuardOptions<Own>): void {
  const sdk = new Sdk(server);
  const targets = new Targets(sdk, options.tools);
  const { ceilings, writeScope, isMember } = options;

  async function hasScope(scope: string, context: Context): Promise<boolean> {
    const scopes = options.scopes
      ? await options.scopes(context as Own)
      : (context.http?.authInfo ?? context.authInfo)?.scopes;
    if (scopes === undefined || Array.isArray(scopes)) return scopes?.includes(scope) === true;
    throw unexpected("bad-setup", "scopes()", scopes, "an array");
  }

  async function admit(
    target: Target,
    request: Request,
    context: Context,
  ): Promise<Admitted | Refused> {
    const { tool, name, rule, isWrite: write } = target;
    if (write && writeScope !== undefined && !(await hasScope(writeScope, context))) {
      const message = engine.run((core) => core.insufficientScope(writeScope));
      return { allowed: false, code: "insufficient_scope", message };
    }
    if (rule.membersOnly && (await isMember?.(context as Own)) !== true) {
      const message = engine.run((core) => core.supporterRequired());
      return { allowed: false, code: "supporter_required", message };
    }
    const user = (await options.user(context as Own)) as string;
    // A read costs the same whether or not its arguments are valid.
    const validated = tool && !write ? undefined : await sdk.validate(tool, request, context);
    const isValidWrite = write && validated !== undefined && "args" in validated;
    const rows = isValidWrite ? await rowsOf(rule, validated.args) : undefined;
    const charge = await ceilings.charge({ user, tool: name, write: isValidWrite, rows });
    return charge.allowed ? { allowed: true, charge, validated, user, rows } : charge;
  }

  /** Settles the rows, and gives the advisory as it then stands. */
  async function settle({ changed }: ToolRule, { charge, user, rows }: Admitted, result: Result) {
    try {
      const really = changed ? await changed(result) : rows;
      if (really === rows) return charge.advisory;
      await charge.settle({ rows: really as number });
      return await ceilings.advisory(user);
    } catch (cause) {
      // The write has happened, and a refusal would have the client repeat it.
      sdk.report(cause);
      return charge.advisory;
    }
  }

  sdk.intercept("tools/list", (next) => async (request, context) => {
    return withWiderSchemas(await next(request, context));
  });

  sdk.intercept("tools/call", (next) => async (request, context) => {
    const target = targets.find(String(request.params?.name));
    const verdict = await admit(target, request, context).catch((cause) => checkFailed(cause));
    if (!verdict.allowed) {
      if ("cause" in verdict) sdk.report(verdict.cause);
      return asAsked(refusal(verdict.code, verdict.message), request, context);
    }
    const { validated } = verdict;
    if (validated && "reject" in validated) return asAsked(validated.reject(), request, context);

    const result = await next(request, context);
    // A failed handler may still have written, so its charge stands. So does a task's.
    if (result.isError || !Array.isArray(result.content)) return result;
    const advisory = await settle(target.rule, verdict, result);
    return advisory === null ? result : withAdvisory(result, advisory);
  });

  sdk.beforeConnect(() => checkSetup(sdk, targets, options));
}

const rowsOf = ({ rows }: ToolRule, args: unknown) =>
  typeof rows === "function" ? rows(args) : rows;
