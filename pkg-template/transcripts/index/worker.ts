// A thread that reads transcripts beside the main one, until none is left.

import { parentPort, workerData } from "node:worker_threads";
import { newEngine } from "../scan.js";
import { fileReader, type Job } from "./read-file.js";

export interface Shared {
  module: WebAssembly.Module;
  jobs: Job[];
  /** The index of the next job that nobody has taken. */
  next: Int32Array;
}

async function work({ module, jobs, next }: Shared): Promise<void> {
  const read = fileReader(newEngine(module));
  for (;;) {
    const index = Atomics.add(next, 0, 1);
    const job = jobs[index];
    if (!job) return;
    parentPort?.postMessage([index, await read(job)]);
  }
}

void work(workerData);
