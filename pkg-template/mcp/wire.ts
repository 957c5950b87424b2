// Refusals and advisories as they travel, and an output schema that lets clients accept them.

import { type Fields, isObject } from "../input/given.js";
import { type Result, toolError } from "./sdk.js";
import type { RefusalCode } from "./types.js";

const TEXT = { type: "string" };

const requiring = (properties: Fields) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});

const ERROR = requiring({ error: requiring({ code: TEXT, message: TEXT }) });
const REFUSAL = requiring({ result: ERROR });

export function refusal(code: RefusalCode, message: string): Result {
  return { ...toolError(message), structuredContent: { result: { error: { code, message } } } };
}

/** Some clients show only `structuredContent` if there is one, so it is never created for this. */
export function withAdvisory(result: Result, advisory: string): Result {
  const content = [...(result.content as unknown[]), { type: "text", text: advisory }];
  const data = result.structuredContent;
  return {
    ...result,
    content,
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
