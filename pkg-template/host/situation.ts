// What the host's functions say at one moment, and what the enabled plug-ins make of it.

import { enabledPlugins, PLUGIN } from "../document/enforcement.js";
import { hasQuotaOn, levelsOf, needsLineages } from "../document/levels.js";
import { isThenable, within } from "../input/deadline.js";
import { QuotaError } from "../input/error.js";
import { describe, type Fields, isObject, reading, unexpected } from "../input/given.js";
import { engine } from "../plugin/shared.js";
import { type OwnerField, standIn } from "../plugin/stand-ins.js";
import type { Entry, Input, Settings, Subject } from "../types.js";
import type { Notices } from "./notices.js";
import type { Launch, LimitCheck, LimitsOptions, Reason } from "./types.js";

export class Situation {
  readonly #settings: Settings;
  readonly #plugins: [name: string, plugin: LimitCheck][];
  /** Nothing is fetched when no plug-in is enabled. */
  readonly #input: Input | undefined;

  private constructor(settings: Settings, plugins: [string, LimitCheck][], input?: Input) {
    this.#settings = settings;
    this.#plugins = plugins;
    this.#input = input;
  }

  static async of(settings: Settings, host: LimitsOptions, timeoutMs: number): Promise<Situation> {
    const hasKeyQuota = needsLineages(levelsOf(settings));
    const plugins = enabledPlugins(settings).map((name) => findPlugin(host.plugins, name));
    if (plugins.length === 0) return new Situation(settings, plugins);

    const ask = async <T>(name: string, supply: () => T | PromiseLike<T>) =>
      within(timeoutMs, `${name}()`, supply());
    const [records, lineages] = await Promise.all([
      ask("records", () => host.records()),
      hasKeyQuota ? ask("lineages", () => host.lineages?.()) : undefined,
    ]);
    // Read last, so that a slow fetch cannot leave the question in yesterday.
    const now = await ask("now", () => (host.now ? host.now() : Date.now()));
    return new Situation(settings, plugins, { settings, records, lineages, now });
  }

  subjectOf(launch: Launch): Subject {
    if (!isObject(launch)) throw unexpected("bad-subject", "launch", launch, "{ harness }");
    const { harness, account, modelKeyId } = launch;
    if (account === undefined) this.#refuseStandIn(launch, "account");
    if (modelKeyId === undefined) this.#refuseStandIn(launch, "modelKeyId");
    return {
      account: account === undefined ? this.#accountOf(harness) : account,
      modelKeyId: modelKeyId ?? null,
    };
  }

  /** The first plug-in's refusal, if any refuses. */
  refusal(method: "mayLaunch" | "mustStop", subject: Subject): Reason | undefined {
    for (const [name, plugin] of this.#plugins) {
      const answer: unknown = plugin[method]({ ...this.#inputOf(name), subject });
      if (answer === null) continue;
      if (isObject(answer) && isText(answer.code) && isText(answer.message)) {
        return { code: answer.code, message: answer.message };
      }
      throw malformed(name, method, answer, "null or { code, message }");
    }
    return undefined;
  }

  entries(subject?: Subject): Entry[] {
    return this.#plugins.flatMap(([name, plugin]) => {
      const answer = plugin.report({ ...this.#inputOf(name), ...(subject && { subject }) });
      if (Array.isArray(answer) && [...answer].every(isObject)) return answer;
      throw malformed(name, "report", answer, "an array of entries");
    });
  }

  /** Has `notices` log what a launch has shown. */
  tell(notices: Notices, { modelKeyId }: Subject): void {
    const hasOthers = this.#plugins.some(([name]) => name !== PLUGIN);
    notices.afterLaunch(this.#settings, hasOthers, modelKeyId, this.#input?.lineages);
  }

  #inputOf(name: string): Input {
    return { ...(this.#input as Input), ...(name === PLUGIN && { strict: true }) };
  }

  #refuseStandIn(launch: Fields, field: OwnerField): void {
    if (this.#plugins.length === 0) return;
    const words = engine.run((core) =>
      reading("bad-subject", "the launch", () => standIn(core, launch, field)),
    );
    if (words) throw new QuotaError("bad-subject", `the launch's ${field}`, `is ${words}`);
  }

  #accountOf(harness: unknown): string | null {
    if (harness === "pi") return null;
    const name = this.#settings.launch?.account?.name;
    if (harness === "claude-code" && isText(name)) return name;
    const hasAccountQuota = hasQuotaOn("account", levelsOf(this.#settings));
    if (!hasAccountQuota || this.#plugins.length === 0) return null;
    throw harness === "claude-code"
      ? unexpected("unknown-account", "launch.account.name", name, "the launch's account")
      : unexpected("unknown-account", "harness", harness, '"claude-code", "pi" or an account');
  }
}

function findPlugin(plugins: LimitsOptions["plugins"], name: string): [string, LimitCheck] {
  const plugin = Object.hasOwn(plugins, name) ? plugins[name] : undefined;
  if (plugin?.interfaceVersion === 2) return [name, plugin];
  const problem = plugin ? `has interface ${describe(plugin.interfaceVersion)}` : "is missing";
  const expected = "expected limit-check interface 2, since the document enables it";
  throw new QuotaError("bad-plugin", `plug-in ${describe(name)}`, `${problem}, ${expected}`);
}

function malformed(name: string, method: string, answer: unknown, expected: string): QuotaError {
  // Left alone, its rejection would end the host's process.
  if (isThenable(answer)) answer.then(undefined, () => {});
  return unexpected("bad-plugin", `${method}() of plug-in ${describe(name)}`, answer, expected);
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
