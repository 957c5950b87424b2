import * as client2 from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { NodeStreamableHTTPServerTransport } from "@modelcontextprotocol/node";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import * as server2 from "@modelcontextprotocol/server";
import { StdioServerTransport as StdioServer2 } from "@modelcontextprotocol/server/stdio";

export const INFO = { name: "test", version: "1.0.0" };

/** The same parts of each official SDK. */
export const SDKS = {
  "1.x": {
    McpServer,
    Client,
    HttpServer: StreamableHTTPServerTransport,
    HttpClient: StreamableHTTPClientTransport,
    StdioServer: StdioServerTransport,
    StdioClient: StdioClientTransport,
  },
  "2.x": {
    McpServer: server2.McpServer,
    Client: client2.Client,
    HttpServer: NodeStreamableHTTPServerTransport,
    HttpClient: client2.StreamableHTTPClientTransport,
    StdioServer: StdioServer2,
    StdioClient: Stdio2,
  },
};

/** Connects, and lists the tools, which is what makes a client check results against schemas. */
export async function connect(t, sdk, transport, options) {
  const client = new sdk.Client(INFO, options);
  await client.connect(transport);
  t.after(() => client.close());
  await client.listTools();
  return { client, call: (name, args = {}) => client.callTool({ name, arguments: args }) };
}

export async function inMemory(t, sdk, server) {
  const [near, far] = client2.InMemoryTransport.createLinkedPair();
  await server.connect(far);
  return connect(t, sdk, near);
}

export const codeOf = (result) => result.structuredContent?.result?.error?.code;
