import type { Redis, Script } from "../../stores/redis.js";
import { Journal } from "./journal.js";
import { TAKE_ONE } from "./layout-1.js";
import { SCRIPT } from "./script.js";
import type { Seen } from "./step.js";

/** What this process knows of one policy on one store. It outlasts each frame. */
export class Connection {
  readonly redis: Redis;
  readonly script: Script;
  readonly take: Script;
  /** Tells this process's steps from others'. */
  readonly process = 1 + Number.parseInt(crypto.getRandomValues(new Uint8Array(6)).toHex(), 16);
  readonly journal = new Journal();
  /** Each user who has been past 80%, to mend a store that loses them. */
  readonly seen = new Map<string, Seen>();
  /** Whether one script may take any keys. */
  isOneSlot: boolean;
  /** The server's clock, less `performance.now()`. */
  clockOffset: number | undefined;

  constructor(redis: Redis) {
    this.redis = redis;
    this.script = redis.script(SCRIPT);
    this.take = redis.script(TAKE_ONE);
    this.isOneSlot = !redis.isCluster;
  }
}
