import { createBindings } from "../generated/bindings.js";
import type * as exported from "../generated/exports.js";
import { type ErrorCode, QuotaError } from "./error.js";
import { reason } from "./given.js";
import { Decoder, Encoder } from "./utf8.js";

/** One live instance of the Rust core. */
export type Core = typeof exported;

/** Runs work on an instance, and replaces that instance after anything unexpected. */
export class Engine {
  readonly #module: WebAssembly.Module;
  #core: Core | undefined;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** Whether what was stored in `core` is still there. */
  isRunning(core: Core): boolean {
    return core === this.#core;
  }

  /** `work` must give a code to whatever the caller's own objects throw. */
  run<T>(work: (core: Core) => T): T {
    try {
      this.#core ??= instantiate(this.#module);
      const core = this.#core;
      const result = work(core);
      // A getter on a record may have made a call of its own, and that may have trapped.
      if (core !== this.#core) throw new Error("its instance was replaced in mid-call");
      return result;
    } catch (thrown) {
      throw this.#explain(thrown);
    }
  }

  #explain(thrown: unknown): QuotaError {
    if (thrown instanceof QuotaError) return thrown;
    if (Array.isArray(thrown)) return new QuotaError(...(thrown as [ErrorCode, string, string]));
    // A trap, or a throw through wasm frames, skips destructors and may leave state half-written.
    this.#core = undefined;
    const problem = `failed and was restarted: ${reason(thrown)}`;
    return new QuotaError("internal-error", "the module", problem, { cause: thrown });
  }
}

function instantiate(module: WebAssembly.Module): Core {
  const bindings = createBindings(Encoder, Decoder);
  const imports = { "./daily_quota_bg.js": bindings as unknown as WebAssembly.ModuleImports };
  const { exports } = new WebAssembly.Instance(module, imports);
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return bindings;
}
