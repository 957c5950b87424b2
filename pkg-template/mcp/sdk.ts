// All that the guard takes from inside the SDK. 1.x has no hook on calls. The `use` of 2.x runs
// inside any middleware that was added before it, and sees no annotations or validated arguments.

import { isObject, unexpected } from "../input/given.js";
import type { CallContext, GuardedServer } from "./types.js";

export type Result = Record<string, unknown>;

export interface Request {
  method: string;
  params?: { name?: unknown; arguments?: unknown; task?: object; taskId?: string };
}

export interface Context extends CallContext {
  /** In 2.x only. */
  mcpReq?: object;
  /** In 1.x only, on a server that runs tasks. */
  taskStore?: {
    createTask(options: object): Promise<{ taskId: string }>;
    storeTaskResult(taskId: string, status: "completed", result: Result): Promise<void>;
    getTask(taskId: string): Promise<Result>;
    getTaskResult(taskId: string): Promise<Result>;
  };
}

export type Handler = (request: Request, context: Context) => Promise<Result>;

/** Puts a method's middleware around a handler. */
export type Middleware = (handler: Handler) => Handler;

/** Gives what answers a method in place of the server's handler and middleware. */
type Interceptor = (handler: Handler, middleware: Middleware | undefined) => Handler;

export interface Tool {
  enabled: boolean;
  annotations?: { readOnlyHint?: boolean };
}

interface Internals {
  _registeredTools: Record<string, Tool>;
  _toolHandlersInitialized: boolean;
  validateToolInput(tool: Tool, args: unknown, name: string): Promise<unknown>;
  createToolError(message: string): Result;
  server: {
    _requestHandlers: Map<string, Handler>;
    fallbackRequestHandler?: Handler;
    transport?: object;
    connect(...args: unknown[]): Promise<void>;
    onerror?(error: Error): void;
    // Since 2.6.
    use?: unknown;
    _resolveRequestHandler(method: string): Handler | undefined;
    _middlewareFor(method: string): unknown[];
    _withMiddleware(method: string, handler: Handler): Handler;
  };
}

/** The SDK copies requests and results, so what must pass through it travels under this key. */
const OURS = "daily-quota/guard";

/** Arguments that have been validated. No client can send one. */
class Validated {
  readonly #args: unknown;
  constructor(args: unknown) {
    this.#args = args;
  }
  static argsOf = (validated: Validated) => validated.#args;
  toJSON(): undefined {}
}

export class Sdk {
  /** The SDK's own check of a call's arguments. It rejects with the words for the client. */
  readonly validate: Internals["validateToolInput"];
  readonly #mcp: Internals;
  readonly #handlerOf: (method: string) => Handler | undefined;
  readonly #interceptors = new Map<string, Interceptor>();
  #isHandlerReplaced = false;

  constructor(server: GuardedServer) {
    const mcp = checkServer(server);
    const handlers = mcp.server._requestHandlers;
    const [get, set] = [handlers.get.bind(handlers), handlers.set.bind(handlers)];
    this.#mcp = mcp;
    this.#handlerOf = (method) => get(method) ?? mcp.server.fallbackRequestHandler;
    this.validate = mcp.validateToolInput.bind(mcp);

    mcp.validateToolInput = (tool, args, name) => {
      const ours = (args as Result | undefined)?.[OURS];
      if (ours instanceof Validated) return Promise.resolve(Validated.argsOf(ours));
      return this.validate(tool, args, name);
    };
    const createToolError = mcp.createToolError.bind(mcp);
    mcp.createToolError = (message) => ({ ...createToolError(message), [OURS]: "thrown" });
    handlers.set = (method, handler) => {
      if (method === "tools/call" && mcp._toolHandlersInitialized) this.#isHandlerReplaced = true;
      return set(method, handler);
    };

    // Handlers are wrapped as they are looked up, so it does not matter when they were set.
    if (mcp.server.use) this.#interceptMiddleware();
    else {
      handlers.get = (method) => {
        const handler = this.#handlerOf(method);
        return (handler && this.#interceptors.get(method)?.(handler, undefined)) ?? get(method);
      };
    }
  }

  intercept(method: string, interceptor: Interceptor): void {
    this.#interceptors.set(method, interceptor);
  }

  /** Has the server answer a request of the guard's own. */
  async ask(request: Request, context: Context): Promise<Result | undefined> {
    const { server } = this.#mcp;
    const handler = this.#handlerOf(request.method);
    const whole = handler && server.use ? server._withMiddleware(request.method, handler) : handler;
    return whole?.(request, context);
  }

  toolNames(): string[] {
    return Object.keys(this.#mcp._registeredTools);
  }

  tool(name: string): Tool | undefined {
    const tools = this.#mcp._registeredTools;
    return Object.hasOwn(tools, name) ? tools[name] : undefined;
  }

  /** Whether calls may go to a handler of the author's own, whose tools cannot be seen. */
  mayHaveOwnHandler(): boolean {
    return this.#isHandlerReplaced || this.toolNames().length === 0;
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

  report(cause: unknown): void {
    this.#mcp.server.onerror?.(cause instanceof Error ? cause : new Error(String(cause)));
  }

  #interceptMiddleware(): void {
    const { server } = this.#mcp;
    const resolve = server._resolveRequestHandler.bind(server);
    server._resolveRequestHandler = (method) => {
      const interceptor = this.#interceptors.get(method);
      if (!interceptor) return resolve(method);
      const handler = this.#handlerOf(method);
      if (server._middlewareFor(method).length === 0)
        return handler && interceptor(handler, undefined);
      if (handler) return interceptor(handler, (inner) => server._withMiddleware(method, inner));
      return interceptor(resolve(method) as Handler, undefined);
    };
  }
}

function checkServer(server: GuardedServer): Internals {
  const mcp = server as Internals;
  const own = mcp?.server;
  const needed: unknown[] = [mcp?.validateToolInput, mcp?.createToolError];
  if (own?.use) needed.push(own._resolveRequestHandler, own._middlewareFor, own._withMiddleware);
  const isKnown =
    own?._requestHandlers instanceof Map &&
    isObject(mcp._registeredTools) &&
    typeof mcp._toolHandlersInitialized === "boolean" &&
    needed.every((method) => typeof method === "function");
  if (isKnown) return mcp;
  throw unexpected("bad-setup", "server", server, "an McpServer of the SDK, 1.32 or 2.x");
}

/** The request, such that the tool's handler gets `args` with no second validation. */
export function withValidated(request: Request, args: unknown): Request {
  const marked: Result = { ...(request.params?.arguments as object) };
  marked[OURS] = new Validated(args);
  return { ...request, params: { ...request.params, arguments: marked } };
}

/** Whether the SDK made this result from an exception. Takes the sign of that off it. */
export function takeThrown(result: Result): boolean {
  return OURS in result && delete result[OURS];
}
