import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seeded } from "../../tests/support/random.js";

const DAY = 86_400_000;
const CODE =
  'const naïve = await read("src/lib.rs");\n\tif (naïve) { return [1, 2, 3]; } // note\n';

/** Writes Claude Code transcripts of about `bytes` over the last `days` days, today included. */
export function writeHistory(folder, { bytes, days, sessionsADay = 6 }) {
  const random = seeded(11);
  const text = (most) => CODE.repeat(1 + random.below(most / CODE.length));
  const today = Math.floor(Date.now() / DAY) * DAY;
  let id = 0;

  for (let session = 0; session < days * sessionsADay; session++) {
    const dayStart = today - Math.floor(session / sessionsADay) * DAY;
    let at = dayStart + random.below(Math.min(DAY, Date.now() - dayStart) / 2);
    let lines = "";
    const write = (type, message, more) => {
      const timestamp = new Date(at++).toISOString();
      const head = {
        parentUuid: `uuid-${id}`,
        isSidechain: false,
        sessionId: `session-${session}`,
      };
      lines += `${JSON.stringify({ ...head, version: "2.1.114", message, type, timestamp, ...more })}\n`;
    };
    while (lines.length < bytes / days / sessionsADay) {
      id++;
      const usage = { input_tokens: 4, cache_read_input_tokens: random.below(90_000) };
      for (const output_tokens of [9, 9, 10 + random.below(900)].slice(random.below(3))) {
        const content = [{ type: "text", text: text(1500) }];
        const response = { id: `msg_${id}`, role: "assistant", model: "claude-opus-4-7", content };
        const cached = { cache_creation_input_tokens: 300, output_tokens };
        write(
          "assistant",
          { ...response, usage: { ...usage, ...cached } },
          { requestId: `r${id}` },
        );
      }
      const result = text(random.below(10) ? 3000 : 30_000);
      write("user", { role: "user", content: result }, { toolUseResult: { stdout: result } });
    }
    const project = join(folder, "projects", `project-${session % 12}`);
    const file = join(project, `session-${session}.jsonl`);
    mkdirSync(project, { recursive: true });
    writeFileSync(file, lines);
    utimesSync(file, new Date(at), new Date(at));
  }
}
