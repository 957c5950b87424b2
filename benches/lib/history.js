import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seeded } from "../../tests/support/random.js";

const DAY = 86_400_000;
const CODE =
  'const naïve = await read("src/lib.rs");\n\tif (naïve) { return [1, 2, 3]; } // note\n';

const random = seeded(11);
const text = (most) => CODE.repeat(1 + random.below(most / CODE.length));
let serial = 0;

/** One response in up to three lines, and its tool's result. */
export function step(sessionId, at) {
  const id = String(serial++).padStart(24, "0");
  let lines = "";
  const write = (type, message, more) => {
    const [uuid, timestamp] = [`${id}-${lines.length}`, new Date(at).toISOString()];
    const head = { parentUuid: id, isSidechain: false, sessionId, version: "2.1.359" };
    lines += `${JSON.stringify({ ...head, message, type, uuid, timestamp, ...more })}\n`;
  };
  const usage = { input_tokens: 4, cache_read_input_tokens: random.below(90_000) };
  for (const output_tokens of [9, 9, 10 + random.below(900)].slice(random.below(3))) {
    const content = [{ type: "text", text: text(1500) }];
    const response = { id: `msg_${id}`, role: "assistant", model: "claude-opus-4-7", content };
    const cached = { cache_creation_input_tokens: 300, output_tokens };
    write("assistant", { ...response, usage: { ...usage, ...cached } }, { requestId: `req_${id}` });
  }
  const result = text(random.below(10) ? 3000 : 30_000);
  write("user", { role: "user", content: result }, { toolUseResult: { stdout: result } });
  return lines;
}

/**
 * Writes Claude Code transcripts of about `bytes` in `files` files over the last `days` UTC days, a
 * fifth of them today. Gives the path of one of today's, whose session is `session-0`.
 */
export function writeHistory(folder, { bytes, files, days }) {
  const today = Math.floor(Date.now() / DAY) * DAY;
  const pathOf = (session) =>
    join(folder, "projects", `project-${session % 12}`, `session-${session}.jsonl`);

  for (let session = 0; session < files; session++) {
    const dayStart = session % 5 === 0 ? today : today - (1 + random.below(days - 1)) * DAY;
    const length = Math.min(DAY, Date.now() - dayStart);
    let at = dayStart + random.below(length / 2);
    let lines = "";
    while (lines.length < bytes / files) {
      at = Math.min(at + random.below(60_000), dayStart + length - 1);
      lines += step(`session-${session}`, at);
    }
    mkdirSync(join(pathOf(session), ".."), { recursive: true });
    writeFileSync(pathOf(session), lines);
    utimesSync(pathOf(session), new Date(at), new Date(at));
  }
  return pathOf(0);
}
