// A guarded server for the tests. Run as a program, it serves on stdio with the SDK that is named.

import { guard } from "daily-quota/mcp";
import { z } from "zod";
import { meter, policy } from "../support/ceilings.js";
import { INFO, SDKS } from "../support/mcp.js";

export const text = (words) => ({ content: [{ type: "text", text: words }] });

export function notes(sdk, { limits, serverOptions, ...options } = {}) {
  const server = new sdk.McpServer(INFO, serverOptions);
  const ran = [];
  const register = (name, config, handler = () => text(name)) =>
    server.registerTool(name, config, (...args) => {
      ran.push(name);
      return handler(...args);
    });
  const annotations = { readOnlyHint: true };
  const { ceilings, counts } = meter({ policy: policy(limits) });

  register("search", { annotations });
  guard(server, {
    ceilings,
    user: () => "ada",
    isMember: () => false,
    tools: {
      save: {
        rows: ({ notes }) => notes.length,
        changed: (result) => result.structuredContent.saved,
      },
      premium: { membersOnly: true, rows: 1 },
    },
    ...options,
  });
  const premium = register("premium", {});
  const schemas = {
    inputSchema: z.object({ notes: z.array(z.string()).default(["default"]) }),
    outputSchema: z.object({ saved: z.number() }),
  };
  register("save", schemas, ({ notes }) => {
    if (notes.includes("throw")) throw new Error("failed halfway");
    return { ...text("saved"), structuredContent: { saved: new Set(notes).size } };
  });
  return { server, register, ran, counts, ceilings, premium };
}

if (process.argv[2] in SDKS) {
  const sdk = SDKS[process.argv[2]];
  await notes(sdk, { limits: { writes: 1 } }).server.connect(new sdk.StdioServer());
}
