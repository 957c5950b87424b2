import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { temporaryFolder } from "./folder.js";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

const running = new Set();
process.once("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

/** A redis-server of our own on loopback. It keeps its data when it is stopped and started. */
export async function startRedis(...flags) {
  const [port, dir] = [await freePort(), temporaryFolder()];
  let child;
  const server = {
    port,
    async start() {
      const own = ["--bind", "127.0.0.1", "--port", port, "--dir", dir, "--save", "3600 1"];
      child = spawn("redis-server", [...own, ...flags], { stdio: ["ignore", "pipe", "inherit"] });
      running.add(child);
      for await (const line of createInterface(child.stdout)) {
        if (/ready to accept connections/i.test(line)) return void child.stdout.resume();
      }
      throw new Error("redis-server did not start");
    },
    signal: (name) => child.kill(name),
    command: (...words) => String(execFileSync("redis-cli", ["-p", port, ...words])).trim(),
    /** With SIGKILL it saves nothing. */
    async stop(signal) {
      child.kill(signal);
      await once(child, "exit");
    },
  };
  await server.start();
  return server;
}

/** A cluster of masters that share the slots evenly. `port` is the first one's. */
export async function startCluster(size = 3) {
  const nodes = [];
  for (let at = 0; at < size; at++) {
    const bus = await freePort();
    const own = ["--cluster-announce-ip", "127.0.0.1", "--cluster-port", bus];
    const node = await startRedis("--cluster-enabled", "yes", ...own);
    const [first, next] = [at, at + 1].map((share) => Math.floor((16_384 * share) / size));
    node.command("cluster", "addslotsrange", first, next - 1);
    node.command("cluster", "set-config-epoch", at + 1);
    for (const other of nodes) other.command("cluster", "meet", "127.0.0.1", node.port, bus);
    nodes.push(node);
  }
  const isUp = (node) => node.command("cluster", "info").includes("cluster_state:ok");
  while (!nodes.every(isUp)) await setTimeout(200);
  return { nodes, port: nodes[0].port, stop: () => Promise.all(nodes.map((node) => node.stop())) };
}

/** Stands before a server, and can cut a connection after a command has run. */
export async function startProxy(port) {
  let isDropping = false;
  const proxy = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    const cut = () => [near, far].map((socket) => socket.destroy());
    for (const socket of [near, far]) socket.on("error", cut).on("close", cut);
    near.pipe(far).on("data", (reply) => {
      if (isDropping) cut();
      else near.write(reply);
      isDropping = false;
    });
  }).listen(0, "127.0.0.1");
  await once(proxy.unref(), "listening");
  return {
    port: proxy.address().port,
    dropNextReply() {
      isDropping = true;
    },
  };
}
