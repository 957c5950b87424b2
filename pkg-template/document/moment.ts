import { given } from "../input/given.js";
import { engine } from "../plugin/shared.js";
import type { Moment } from "../types.js";

/** A moment as the core reads it, in epoch milliseconds. Throws `bad-time`. */
export const millisOf = (moment: Moment, path = "now"): number =>
  engine.run((core) => core.millisOf(given(moment), path));
