import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { temporaryFolder } from "./folder.js";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** A redis-server of our own on loopback. It keeps its data when it is stopped and started. */
export async function startRedis(...flags) {
  const [port, dir] = [await freePort(), temporaryFolder()];
  let child;
  process.once("exit", () => child.kill("SIGKILL"));
  const server = {
    port,
    async start() {
      const own = ["--bind", "127.0.0.1", "--port", port, "--dir", dir, "--save", "3600 1"];
      child = spawn("redis-server", [...own, ...flags], { stdio: ["ignore", "pipe", "inherit"] });
      for await (const line of createInterface(child.stdout)) {
        if (/ready to accept connections/i.test(line)) return void child.stdout.resume();
      }
      throw new Error("redis-server did not start");
    },
    signal: (name) => child.kill(name),
    async stop() {
      child.kill();
      await once(child, "exit");
    },
  };
  await server.start();
  return server;
}
