// Reads many transcripts on several threads.

import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { transcriptModule } from "../scan.js";
import type { FileScan, Job } from "./read-file.js";
import type { Shared } from "./worker.js";

/** More would only wait for the main thread, which stores what they find. */
const MOST_WORKERS = 3;
/** A worker keeps nothing, so a larger heap would only hold more garbage. */
const resourceLimits = { maxYoungGenerationSizeMb: 2 };

/** Each job's index and result, in any order. `read` is this thread's reader. */
export async function* readOnThreads(
  jobs: Job[],
  read: (job: Job) => Promise<FileScan>,
): AsyncGenerator<[index: number, scan: FileScan]> {
  const workerData: Shared = {
    module: transcriptModule(),
    jobs,
    next: new Int32Array(new SharedArrayBuffer(4)),
  };
  const arrived: [number, FileScan][] = [];
  const left = new Set(jobs.keys());
  const length = Math.min(availableParallelism() - 1, MOST_WORKERS, jobs.length - 1);
  const workers = Array.from({ length }, () =>
    new Worker(`${import.meta.dirname}/transcript-worker.js`, {
      workerData,
      execArgv: [],
      resourceLimits,
    })
      .on("message", (result) => arrived.push(result))
      // The job that it failed on stays in `left`, and fails again here with its error whole.
      .on("error", () => {}),
  );
  try {
    for (;;) {
      const own = Atomics.add(workerData.next, 0, 1);
      if (own >= jobs.length) break;
      arrived.push([own, await read(jobs[own] as Job)]);
      await setImmediate();
      for (const result of arrived.splice(0)) {
        left.delete(result[0]);
        yield result;
      }
    }
    // Each worker has one file at most in hand. Reading it here too takes no longer than waiting.
    for (const index of left) {
      await setImmediate();
      yield arrived.find(([done]) => done === index) ?? [index, await read(jobs[index] as Job)];
    }
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}
