// One call at one gate. Most callbacks answer at once, and a needless promise would add to every
// call's time, so each step here gives a promise only if it must.

import { engine } from "../ceilings/rules.js";
import type { Allowed, Charge, CheckFailed, Exceeded } from "../ceilings/types.js";
import { isThenable } from "../input/deadline.js";
import { unexpected } from "../input/given.js";
import type { Gate, Target } from "./gate.js";
import type { Context } from "./sdk.js";
import type { ToolArguments, ToolRule } from "./types.js";

export type Refused =
  | { allowed: false; code: "insufficient_scope" | "supporter_required"; message: string }
  | Exceeded
  | CheckFailed;

type Soon<T> = T | Promise<T>;

function then<T, U>(value: T | PromiseLike<T>, next: (value: T) => Soon<U>): Soon<U> {
  return isThenable(value) ? Promise.resolve(value).then(next) : next(value);
}

export class Passage implements Target {
  readonly gate: Gate;
  readonly name: string;
  readonly rule: ToolRule;
  isWrite: boolean;
  user: string | undefined;
  tier: string | null | undefined;
  rows: number | undefined;
  charge: Allowed | undefined;

  constructor({ gate, name, rule, isWrite }: Target) {
    this.gate = gate;
    this.name = name;
    this.rule = rule;
    this.isWrite = isWrite;
  }

  /** Checks scope and membership, and then finds the user and their tier. */
  enter(context: Context): Soon<Refused | undefined> {
    const needsScope = this.isWrite && this.gate.options.writeScope !== undefined;
    if (!needsScope && !this.rule.membersOnly) return this.#identify(context);
    return this.#forbids(context).then((refused) => refused ?? this.#identify(context));
  }

  /** Charges the call. Its arguments may be invalid, if middleware could answer it all the same. */
  spend(args: unknown, areValid: boolean): Promise<Charge> {
    const { gate, name: tool, isWrite: write, tier, rule } = this;
    const count = areValid ? rowsOf : guessRows;
    return then(write ? count(rule, args as ToolArguments) : undefined, (rows) => {
      this.rows = rows;
      return gate.options.ceilings.charge({ user: this.user as string, tool, write, rows, tier });
    }) as Promise<Charge>;
  }

  /** Tells the operator. The refusal does not wait for this, and nothing here changes it. */
  async tell(refused: Refused, context: Context): Promise<void> {
    const { sdk, options } = this.gate;
    const { code } = refused;
    if (code === "check_failed") sdk.report(refused.cause);
    if (!options.onRefusal) return;
    const ceiling = code === "quota_exceeded" && { ceiling: refused.ceiling };
    // Scope and membership are checked before anyone asks who the user is.
    const user = this.user ?? (await Promise.try(options.user, context).catch(() => undefined));
    await options.onRefusal({ user, tool: this.name, code, ...ceiling });
  }

  #identify(context: Context): Soon<undefined> {
    const { options } = this.gate;
    return then(options.user(context), (user) => {
      this.user = user;
      return then(options.tier?.(context), (tier): undefined => {
        this.tier = tier;
      });
    });
  }

  async #forbids(context: Context): Promise<Refused | undefined> {
    const { writeScope, isMember } = this.gate.options;
    if (this.isWrite && writeScope !== undefined && !(await this.#hasScope(writeScope, context))) {
      const message = engine.run((core) => core.insufficientScope(writeScope));
      return { allowed: false, code: "insufficient_scope", message };
    }
    if (this.rule.membersOnly && (await isMember?.(context)) !== true) {
      const message = engine.run((core) => core.supporterRequired());
      return { allowed: false, code: "supporter_required", message };
    }
    return undefined;
  }

  async #hasScope(scope: string, context: Context): Promise<boolean> {
    const { options } = this.gate;
    const scopes = options.scopes
      ? await options.scopes(context)
      : (context.http?.authInfo ?? context.authInfo)?.scopes;
    if (scopes === undefined || Array.isArray(scopes)) return scopes?.includes(scope) === true;
    throw unexpected("bad-setup", "scopes()", scopes, "an array");
  }
}

const rowsOf = ({ rows }: ToolRule, args: ToolArguments) =>
  typeof rows === "function" ? rows(args) : rows;

async function guessRows(rule: ToolRule, args: ToolArguments): Promise<number> {
  const rows = await Promise.try(rowsOf, rule, args).catch(() => 0);
  return Number.isSafeInteger(rows) ? Math.max(rows as number, 0) : 0;
}
