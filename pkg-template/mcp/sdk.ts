// All that the guard takes from inside the SDK. Neither 1.x nor 2.x has a public hook that sees
// every call, with its context, both before and after the server's own validation.

import { unexpected } from "../input/given.js";
import type { CallContext, GuardedServer } from "./types.js";

export type Result = Record<string, unknown>;

export interface Request {
  method: string;
  params?: { name?: unknown; arguments?: unknown; task?: { ttl?: number } };
}

export interface Context extends CallContext {
  /** In 2.x only. */
  mcpReq?: object;
  /** In 1.x only, on a server that runs tasks. */
  taskStore?: {
    createTask(options: object): Promise<{ taskId: string }>;
    storeTaskResult(taskId: string, status: "completed", result: Result): Promise<void>;
    getTask(taskId: string): Promise<object>;
  };
}

export type Handler = (request: Request, context: Context) => Promise<Result>;

export interface Tool {
  enabled: boolean;
  annotations?: { readOnlyHint?: boolean };
}

interface Internals {
  _registeredTools: Record<string, Tool>;
  _toolHandlersInitialized: boolean;
  validateToolInput(tool: Tool, args: unknown, name: string): Promise<unknown>;
  server: {
    _requestHandlers: Map<string, Handler>;
    fallbackRequestHandler?: Handler;
    transport?: object;
    connect(...args: unknown[]): Promise<void>;
    onerror?(error: Error): void;
  };
}

/** A call's validated arguments, or the SDK's own way of turning it down. */
export type Validated = { args: unknown } | { reject(): Result };

const INVALID_PARAMS = -32_602;

export class Sdk {
  readonly #mcp: Internals;

  constructor(server: GuardedServer) {
    this.#mcp = server as Internals;
    const isKnown =
      this.#mcp?.server?._requestHandlers instanceof Map &&
      typeof this.#mcp._registeredTools === "object" &&
      typeof this.#mcp._toolHandlersInitialized === "boolean" &&
      typeof this.#mcp.validateToolInput === "function";
    if (!isKnown) {
      throw unexpected("bad-setup", "server", server, "an McpServer of the SDK, 1.32 or 2.x");
    }
  }

  toolNames(): string[] {
    return Object.keys(this.#mcp._registeredTools);
  }

  tool(name: string): Tool | undefined {
    const tools = this.#mcp._registeredTools;
    return Object.hasOwn(tools, name) ? tools[name] : undefined;
  }

  /** False when tools are served by a handler of the author's own, whose tools cannot be seen. */
  hasRegistry(): boolean {
    return this.#mcp._toolHandlersInitialized;
  }

  /** Wraps a method's handler when it is looked up, so it does not matter when that was set. */
  intercept(method: string, wrap: (next: Handler) => Handler): void {
    const { server } = this.#mcp;
    const handlers = server._requestHandlers;
    const lookUp = handlers.get.bind(handlers);
    handlers.get = (asked) => {
      if (asked !== method) return lookUp(asked);
      const next = lookUp(asked) ?? server.fallbackRequestHandler;
      return next && wrap(next);
    };
  }

  beforeConnect(check: () => void): void {
    const { server } = this.#mcp;
    const connect = server.connect.bind(server);
    server.connect = async (...args) => {
      check();
      return connect(...args);
    };
    if (server.transport) check();
  }

  /** A call that is turned down here goes no further, so it cannot run as a write after all. */
  async validate(tool: Tool | undefined, request: Request, context: Context): Promise<Validated> {
    const [name, args] = [String(request.params?.name), request.params?.arguments];
    if (!this.hasRegistry()) return { args };
    if (!tool?.enabled) {
      const message = `Tool ${name} ${tool ? "disabled" : "not found"}`;
      const reject = () => {
        if (context.mcpReq) throw Object.assign(new Error(message), { code: INVALID_PARAMS });
        return toolError(`MCP error ${INVALID_PARAMS}: ${message}`);
      };
      return { reject };
    }
    try {
      return { args: await this.#mcp.validateToolInput(tool, args, name) };
    } catch (error) {
      return { reject: () => toolError(error instanceof Error ? error.message : String(error)) };
    }
  }

  report(cause: unknown): void {
    this.#mcp.server.onerror?.(cause instanceof Error ? cause : new Error(String(cause)));
  }
}

/** A client that asked for a task can read only a task, so it gets one that is over at once. */
export async function asAsked(result: Result, request: Request, context: Context): Promise<Result> {
  const [task, store] = [request.params?.task, context.taskStore];
  if (!task || !store) return result;
  const { taskId } = await store.createTask({ ttl: 60_000 });
  await store.storeTaskResult(taskId, "completed", result);
  return { task: await store.getTask(taskId) };
}

export function toolError(text: string): Result {
  return { isError: true, content: [{ type: "text", text }] };
}
