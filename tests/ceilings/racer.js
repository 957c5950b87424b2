// A process that makes writes of 3 rows as fast as it can, once it is told how many.

import { once } from "node:events";
import { meter, policy, repeat } from "../support/ceilings.js";
import { DRIVERS } from "../support/stores.js";

const [driver, place, name, limits] = JSON.parse(process.argv[2]);
const { store, close } = await DRIVERS[driver](place);
const { write } = meter({ store, policy: policy(limits, name), timeoutMs: 30_000 });
process.send("ready");
const [times] = await once(process, "message");
const answers = await repeat(times, () => write(3));
close();
process.send(
  answers.map(({ code = "allowed" }) => code),
  () => process.disconnect(),
);
