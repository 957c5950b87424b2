// A write that runs as a task is settled when the task ends, whether or not the client looks.

import type { Ceilings } from "../ceilings/types.js";
import { within } from "../input/deadline.js";
import { isObject } from "../input/given.js";
import type { Passage } from "./passage.js";
import type { Context, Request, Result, Sdk } from "./sdk.js";
import { settle } from "./settlement.js";

/** Settles a task if it has ended. */
type Look = () => Promise<void>;

/** By user. They belong to the ceilings, since a server may last for one request only. */
const running = new WeakMap<Ceilings, Map<string | undefined, Set<Look>>>();

const ENDED = ["completed", "failed", "cancelled"];
const NO_SUCH_TASK = -32_602;
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS, ANSWER_MS] = [20, 2000, 2000];
/** By then the longest window that the task was charged in is over. */
const GIVE_UP_MS = 32 * 86_400_000;

/** The id of the task that a result stands for, if it does. */
export function taskIdOf(result: Result, request: Request): string | undefined {
  const task = result.resultType === "task" ? result : request.params?.task && result.task;
  return isObject(task) && typeof task.taskId === "string" ? task.taskId : undefined;
}

/** Settles those of a user's tasks that have ended. Undefined if none is running. */
export function settleTasks(
  ceilings: Ceilings,
  user: string | undefined,
): Promise<unknown> | undefined {
  const looks = running.get(ceilings)?.get(user);
  return looks && Promise.all(Array.from(looks, (look) => look()));
}

/** Resolves after a first look. Whatever holds the tasks may be written to by another process. */
export async function watchTask(passage: Passage, taskId: string, context: Context): Promise<void> {
  const { gate, user } = passage;
  const users = running.getOrInsertComputed(gate.options.ceilings, () => new Map());
  const looks = users.getOrInsertComputed(user, () => new Set());
  const end = performance.now() + GIVE_UP_MS;
  let settling: Promise<unknown> | undefined;

  const look: Look = async () => {
    try {
      const outcome = await within(
        ANSWER_MS,
        "the task store",
        outcomeOf(gate.sdk, taskId, context),
      );
      if (outcome === "running" && performance.now() < end) return;
      if (isObject(outcome)) settling ??= settle(passage, outcome);
      await settling;
    } catch (error) {
      // Any other failure may pass. If the task is gone, its estimate stands.
      if ((error as { code?: unknown })?.code !== NO_SUCH_TASK && performance.now() < end) return;
    }
    if (looks.delete(look) && looks.size === 0) users.delete(user);
  };
  const poll = async (pause: number) => {
    if (looks.has(look)) await look();
    if (looks.has(look)) setTimeout(poll, pause, Math.min(2 * pause, LONGEST_PAUSE_MS)).unref?.();
  };
  looks.add(look);
  await poll(FIRST_PAUSE_MS);
}

/** The task's result, or undefined if it ended without one. */
async function outcomeOf(sdk: Sdk, taskId: string, context: Context): Promise<unknown> {
  const store = context.taskStore;
  const asked = { method: "tasks/get", params: { taskId } };
  const task = await (store ? store.getTask(taskId) : sdk.ask(asked, context));
  if (task && !ENDED.includes(task.status as string)) return "running";
  if (!store || task?.status === "cancelled") return task?.result;
  const result = store.getTaskResult(taskId);
  if (task?.status === "completed") return result;
  // A task may fail with a result, or with only a status.
  return result.then(
    (failure) => ({ ...failure, isError: true }),
    () => undefined,
  );
}
