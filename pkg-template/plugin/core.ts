import { createBindings } from "../generated/plugin/bindings.js";
import type * as exported from "../generated/plugin/exports.js";
import { Engine as AnyEngine } from "../wasm/engine.js";

/** One live instance of the plug-in's module. */
export type Core = typeof exported;

export type Engine = AnyEngine<Core>;

export const createEngine = (module: WebAssembly.Module): Engine =>
  new AnyEngine(module, createBindings);
