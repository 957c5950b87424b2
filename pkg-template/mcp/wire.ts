// Refusals and advisories as they travel, and an output schema that lets clients accept them.

import { type Fields, isObject } from "../input/given.js";
import type { Refused } from "./passage.js";
import type { Context, Request, Result, Tool } from "./sdk.js";

const TEXT = { type: "string" };

const requiring = (properties: Fields) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});

const ERROR = requiring({ error: requiring({ code: TEXT, message: TEXT }) });
const REFUSAL = requiring({ result: ERROR });

const INVALID_PARAMS = -32_602;

export function toolError(text: string): Result {
  return { isError: true, content: [{ type: "text", text }] };
}

export function refusal(refused: Refused): Result {
  const { code, message } = refused;
  const result = {
    ...toolError(message),
    structuredContent: { result: { error: { code, message } } },
  };
  if (refused.code !== "quota_exceeded") return result;
  const { ceiling, remaining, resetsAt } = refused;
  return { ...result, _meta: { "daily-quota": { ceiling, remaining, resetsAt } } };
}

/** As each SDK answers a call to a tool that is missing or disabled: 2.x throws. */
export function notFound(name: string, tool: Tool | undefined, context: Context): Result {
  const message = `Tool ${name} ${tool ? "disabled" : "not found"}`;
  if (context.mcpReq) throw Object.assign(new Error(message), { code: INVALID_PARAMS });
  return toolError(`MCP error ${INVALID_PARAMS}: ${message}`);
}

export const isNotFound = (message: unknown, name: string): boolean =>
  String(message).replace(`MCP error ${INVALID_PARAMS}: `, "") === `Tool ${name} not found`;

/** A client that asked for a task can read only a task, so it gets one that is over at once. */
export async function asAsked(result: Result, request: Request, context: Context): Promise<Result> {
  const [task, store] = [request.params?.task, context.taskStore];
  if (!task || !store) return result;
  const { taskId } = await store.createTask({ ttl: 60_000 });
  await store.storeTaskResult(taskId, "completed", result);
  return { task: await store.getTask(taskId) };
}

/** Some clients show only `structuredContent` if there is one, so it is never created for this. */
export function withAdvisories(result: Result, advisories: string[]): Result {
  if (advisories.length === 0 || result.isError || !Array.isArray(result.content)) return result;
  const advisory = advisories.join(" ");
  const data = result.structuredContent;
  return {
    ...result,
    content: [...result.content, { type: "text", text: advisory }],
    ...(isObject(data) && { structuredContent: { advisory, ...data } }),
  };
}

/** Clients check each result against the listed schema, and would throw on both of the above. */
export function withWiderSchemas(list: Result): Result {
  const tools = (list.tools as Fields[]).map((tool) =>
    isObject(tool.outputSchema) ? { ...tool, outputSchema: widen(tool.outputSchema) } : tool,
  );
  return { ...list, tools };
}

function widen({ $schema, $id, ...schema }: Fields): Fields {
  const header = { ...($schema ? { $schema } : {}), ...($id ? { $id } : {}) };
  const original: Fields = JSON.parse(JSON.stringify(schema), (key, value) =>
    key === "$ref" && typeof value === "string" ? value.replace(/^#(?=\/|$)/, "#/anyOf/0") : value,
  );
  const anyWithAdvisory = requiring({ advisory: TEXT });
  // For older clients, 2.x puts a schema that is not an object's under `result`.
  if (schema.type !== "object") {
    return { ...header, anyOf: [original, anyWithAdvisory, REFUSAL, ERROR] };
  }
  const results = isObject(original.properties)
    ? [{ ...original, properties: { advisory: TEXT, ...original.properties } }]
    : [original, anyWithAdvisory];
  return { ...header, type: "object", anyOf: [...results, REFUSAL] };
}
