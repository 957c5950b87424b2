import { once } from "node:events";
import { createServer } from "node:http";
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

export async function inMemory(t, sdk, server, options) {
  const [near, far] = client2.InMemoryTransport.createLinkedPair();
  await server.connect(far);
  return connect(t, sdk, near, options);
}

/** Serves on loopback, and gives a way to connect with a token. All but "reader" may write. */
export async function overHttp(t, handle) {
  const http = createServer((request, response) => {
    const token = request.headers.authorization;
    request.auth = { token, clientId: "test", scopes: token === "reader" ? [] : ["write"] };
    handle(request, response);
  }).listen(0, "127.0.0.1");
  await once(http, "listening");
  t.after(() => http.close().closeAllConnections());
  const url = new URL(`http://127.0.0.1:${http.address().port}`);
  const as = (sdk, authorization, options) => {
    const transport = new sdk.HttpClient(url, { requestInit: { headers: { authorization } } });
    return connect(t, sdk, transport, options);
  };
  return Object.assign(as, { url });
}

export const codeOf = (result) => result.structuredContent?.result?.error?.code;
