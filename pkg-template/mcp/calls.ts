// A call's way from the client to its handler, and back.

import { type Admitted, admit, release } from "./admission.js";
import type { Gate } from "./gate.js";
import type { Passage, Refused } from "./passage.js";
import {
  type Context,
  type Handler,
  type Middleware,
  type Request,
  type Result,
  type Sdk,
  takeThrown,
  withValidated,
} from "./sdk.js";
import { isOpen, settle, settleUnwritten } from "./settlement.js";
import { taskIdOf, watchTask } from "./tasks.js";
import { asAsked, isNotFound, notFound, refusal, withAdvisories } from "./wire.js";

/** How a handler asks for input under the older protocols, after which the client calls again. */
const URL_ELICITATION_REQUIRED = -32_042;

export function guardCalls(
  sdk: Sdk,
  gates: Gate[],
  handler: Handler,
  middleware?: Middleware,
): Handler {
  /** Takes an admitted call to the handler. */
  function run(call: Admitted, request: Request, context: Context): Promise<Result> {
    // A tool that has since taken the name was not the one that was checked.
    const isGone = sdk.tool(call.called) !== call.tool;
    const reject = isGone ? () => notFound(call.called, undefined, context) : call.reject;
    if (reject)
      return settleUnwritten(call.passages).then(() => asAsked(reject(), request, context));
    return conclude(
      call,
      handler,
      call.isValidated ? withValidated(request, call.args) : request,
      context,
    );
  }

  const direct: Handler = async (request, context) => {
    const call = await admit(sdk, gates, request, context, false);
    return await (call.allowed ? run(call, request, context) : refuse(call, request, context));
  };
  if (!middleware) return direct;

  // Middleware may answer a call itself, so the call is charged before it. It may also change the
  // call or repeat it, and what then reaches the handler is charged as what it is.
  return async (request, context) => {
    const asked = identityOf(request);
    const call = await admit(sdk, gates, request, context, true);
    if (!call.allowed) return refuse(call, request, context);
    if (call.reject && !call.mayBeAnswered) return run(call, request, context);

    const unclaimed = { ...call };
    const inner: Handler = async (request, context) => {
      if (unclaimed.passages.length === 0) return direct(request, context);
      unclaimed.passages = [];
      if (identityOf(request) === asked) return run(call, request, context);
      await release(call.passages);
      return direct(request, context);
    };
    return conclude(unclaimed, middleware(inner), request, context);
  };
}

const identityOf = ({ params }: Request) => JSON.stringify([params?.name, params?.arguments]);

const refuse = (refused: Refused, request: Request, context: Context) =>
  asAsked(refusal(refused), request, context);

/** Has `next` answer, settles by the answer, and adds the advisory. */
async function conclude(call: Admitted, next: Handler, request: Request, context: Context) {
  let result: Result;
  try {
    result = await next(request, context);
  } catch (error) {
    const { code, message } = Object(error);
    const isUnwritten =
      code === URL_ELICITATION_REQUIRED || (!call.tool && isNotFound(message, call.called));
    if (isUnwritten) await settleUnwritten(call.passages);
    throw error;
  }

  const { passages } = call;
  // A handler that throws may still have written, so its charge stands.
  if (takeThrown(result)) {
    const [{ text }] = result.content as [{ text: string }];
    if (!call.tool && isNotFound(text, call.called)) await settleUnwritten(passages);
    return result;
  }
  if (result.resultType === "input_required") {
    await settleUnwritten(passages, result);
    return result;
  }
  const taskId = taskIdOf(result, request);
  if (taskId !== undefined) {
    for (const passage of passages.filter(isOpen)) await watchTask(passage, taskId, context);
    return result;
  }
  const advisories: string[] = [];
  for (let at = 0; at < passages.length; at++) {
    const passage = passages[at] as Passage;
    const advisory = isOpen(passage) ? await settle(passage, result) : passage.charge?.advisory;
    if (advisory) advisories.push(advisory);
  }
  return withAdvisories(result, advisories);
}
