import { type ErrorCode, QuotaError } from "../input/error.js";
import { reason } from "../input/given.js";
import { Decoder, Encoder } from "./utf8.js";

/** wasm-bindgen's glue for one instance. */
type Bind<Core> = (
  encoder: unknown,
  decoder: unknown,
) => Core & { __wbg_set_wasm(exports: WebAssembly.Exports): void };

/** Runs work on an instance, and replaces that instance after anything unexpected. */
export class Engine<Core> {
  readonly #module: WebAssembly.Module;
  readonly #bind: Bind<Core>;
  #core: Core | undefined;

  constructor(module: WebAssembly.Module, bind: Bind<Core>) {
    this.#module = module;
    this.#bind = bind;
  }

  /** Whether what was stored in `core` is still there. */
  isRunning(core: Core): boolean {
    return core === this.#core;
  }

  /** `work` must give a code to whatever the caller's own objects throw. */
  run<T>(work: (core: Core) => T): T {
    try {
      this.#core ??= instantiate(this.#module, this.#bind);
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
    const error = asQuotaError(thrown);
    if (error instanceof QuotaError) return error;
    // A trap, or a throw through wasm frames, skips destructors and may leave state half-written.
    this.#core = undefined;
    const problem = `failed and was restarted: ${reason(thrown)}`;
    return new QuotaError("internal-error", "the module", problem, { cause: thrown });
  }
}

/** Rust's errors cross as `[code, path, problem]`. */
export function asQuotaError(thrown: unknown): unknown {
  return Array.isArray(thrown)
    ? new QuotaError(...(thrown as [ErrorCode, string, string]))
    : thrown;
}

function instantiate<Core>(module: WebAssembly.Module, bind: Bind<Core>): Core {
  const bindings = bind(Encoder, Decoder);
  const imports = { "./daily_quota_bg.js": bindings as unknown as WebAssembly.ModuleImports };
  const { exports } = new WebAssembly.Instance(module, imports);
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return bindings;
}
