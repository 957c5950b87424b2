import { checkFailed } from "../ceilings/failure.js";
import { engine } from "../ceilings/rules.js";
import type { Allowed, CheckFailed } from "../ceilings/types.js";
import { unexpected } from "../core/given.js";
import { asAsked, type Context, type Request, type Result, Sdk, type Validated } from "./sdk.js";
import { checkSetup, isWrite, ruleOf } from "./setup.js";
import type { CallContext, GuardedServer, GuardOptions, RefusalCode } from "./types.js";
import { refusal, withAdvisory, withWiderSchemas } from "./wire.js";

type Refused = { allowed: false; code: RefusalCode; message: string } | CheckFailed;

interface Admitted {
  allowed: true;
  charge: Allowed;
  validated: Validated;
  user: string;
  rows: number | undefined;
}

/**
 * Puts every tool of an `McpServer` under the ceilings, however and whenever it is registered.
 * A set-up that would limit less than it seems to throws `bad-setup` when the server connects.
 */
export function guard<Own = CallContext>(server: GuardedServer, options: GuardOptions<Own>): void {
  const sdk = new Sdk(server);
  const { ceilings, writeScope, isMember } = options;

  async function hasScope(scope: string, context: Context): Promise<boolean> {
    const scopes = options.scopes
      ? await options.scopes(context as Own)
      : (context.http?.authInfo ?? context.authInfo)?.scopes;
    if (scopes === undefined || Array.isArray(scopes)) return scopes?.includes(scope) === true;
    throw unexpected("bad-setup", "scopes()", scopes, "an array");
  }

  async function admit(
    name: string,
    request: Request,
    context: Context,
  ): Promise<Admitted | Refused> {
    const [rule, write] = [ruleOf(options, name), isWrite(sdk, options, name)];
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
    const args = request.params?.arguments;
    const isRead = !write && sdk.tool(name) !== undefined;
    const validated = isRead ? { args } : await sdk.validate(name, args, context);
    const isValidWrite = write && "args" in validated;
    const rows =
      typeof rule.rows !== "function"
        ? rule.rows
        : isValidWrite
          ? await rule.rows(validated.args)
          : undefined;
    const charge = await ceilings.charge({ user, tool: name, write: isValidWrite, rows });
    return charge.allowed ? { allowed: true, charge, validated, user, rows } : charge;
  }

  /** Settles the rows, and gives the advisory as it then stands. */
  async function settle(name: string, { charge, user, rows }: Admitted, result: Result) {
    const { changed } = ruleOf(options, name);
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
    const name = String(request.params?.name);
    const verdict = await admit(name, request, context).catch((cause) => checkFailed(cause));
    if (!verdict.allowed) {
      if ("cause" in verdict) sdk.report(verdict.cause);
      return asAsked(refusal(verdict.code, verdict.message), request, context);
    }
    if ("reject" in verdict.validated) return asAsked(verdict.validated.reject(), request, context);

    const result = await next(request, context);
    // A failed handler may still have written, so its charge stands. So does a task's.
    if (result.isError || !Array.isArray(result.content)) return result;
    const advisory = await settle(name, verdict, result);
    return advisory === null ? result : withAdvisory(result, advisory);
  });

  sdk.beforeConnect(() => checkSetup(sdk, options));
}
