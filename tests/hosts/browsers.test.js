import assert from "node:assert/strict";
import { after, test } from "node:test";
import { build, createServer } from "vite";
import { launchChromium, serve } from "../support/browser.js";
import { consumer, EXPECTED, job } from "./consumer.js";

const PLAIN = "./node_modules/daily-quota/pkg/esm/index.js";

const page = (script) => `<!doctype html><script type="module">${script}</script>`;
const onPage = (from) => `import * as quota from "${from}"; document.title = ${job("quota")};`;

const { folder } = consumer({
  "index.html": page(onPage("daily-quota")),
  "plain.html": page(onPage(PLAIN)),
  "worker.html": page(`new Worker("worker.js", { type: "module" }).onmessage = ({ data }) => {
    document.title = data;
  };`),
  "worker.js": `import * as quota from "${PLAIN}"; postMessage(${job("quota")});`,
});
const browser = await launchChromium();
after(() => browser.close());

async function assertRuns(t, server, url) {
  t.after(() => server.close());
  const tab = await browser.newPage();
  tab.on("pageerror", (error) => t.diagnostic(error.message));
  await tab.goto(url);
  await tab.waitForFunction(() => document.title);
  assert.equal(await tab.title(), EXPECTED);
}

for (const [host, file] of [
  ["a plain module script", "plain.html"],
  ["a Web Worker", "worker.html"],
]) {
  test(`${host} runs it`, async (t) => {
    const server = await serve(folder);
    await assertRuns(t, server, server.url + file);
  });
}

test("Vite runs it in development", async (t) => {
  const options = { root: folder, logLevel: "warn", server: { host: "127.0.0.1", port: 0 } };
  const server = await (await createServer(options)).listen();
  await assertRuns(t, server, server.resolvedUrls.local[0]);
});

test("Vite builds it", async (t) => {
  await build({ root: folder, base: "./", logLevel: "error" });
  const server = await serve(folder, "dist");
  await assertRuns(t, server, server.url);
});
