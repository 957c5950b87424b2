// A recipe box as an MCP server on stdio, with daily ceilings in SQLite.
// RECIPE_DB names the database, RECIPE_USER the user, and RECIPE_MEMBERS the members.

import { DatabaseSync } from "node:sqlite";
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { createCeilings, sqliteStore } from "daily-quota/ceilings";
import { guard } from "daily-quota/mcp";
import { z } from "zod";

const { RECIPE_DB = ":memory:", RECIPE_USER = "guest", RECIPE_MEMBERS = "" } = process.env;

const db = new DatabaseSync(RECIPE_DB, { timeout: 5000 });
db.exec("PRAGMA journal_mode = WAL");
db.exec("CREATE TABLE IF NOT EXISTS recipes (title TEXT PRIMARY KEY, steps TEXT)");

const server = new McpServer({ name: "recipe-box", version: "1.0.0" });
const answer = (data) => ({
  content: [{ type: "text", text: JSON.stringify(data) }],
  structuredContent: data,
});
const titles = (rows) => rows.map(({ title }) => title);
const reading = (input) => ({ inputSchema: z.object(input), annotations: { readOnlyHint: true } });

server.registerTool("search_recipes", reading({ words: z.string() }), ({ words }) => {
  const search = db.prepare("SELECT title FROM recipes WHERE instr(title, ?)");
  return answer({ titles: titles(search.all(words)) });
});

server.registerTool("read_recipe", reading({ title: z.string() }), ({ title }) =>
  answer({ recipe: db.prepare("SELECT * FROM recipes WHERE title = ?").get(title) ?? null }),
);

server.registerTool(
  "add_recipes",
  {
    inputSchema: z.object({ recipes: z.array(z.object({ title: z.string(), steps: z.string() })) }),
    outputSchema: z.object({ added: z.number() }),
  },
  ({ recipes }) => {
    // One statement adds all of them or none.
    const insert = db.prepare(
      "INSERT OR IGNORE INTO recipes SELECT value ->> 'title', value ->> 'steps' FROM json_each(?)",
    );
    return answer({ added: insert.run(JSON.stringify(recipes)).changes });
  },
);

server.registerTool("plan_week", reading({}), () =>
  answer({ week: titles(db.prepare("SELECT title FROM recipes ORDER BY random() LIMIT 7").all()) }),
);

const policy = {
  name: "recipe-box",
  reset: "00:00",
  timeZone: "Europe/Lisbon",
  zoneLabel: "Lisbon time",
  ceilings: [
    { name: "searches", limit: 40, counts: "calls", tools: ["search_recipes"], unit: "searches" },
    { name: "calls", limit: 400, counts: "calls" },
    { name: "writes", limit: 60, counts: "writes", about: "additions to your recipe box" },
    { name: "rows", limit: 200, counts: "rows", about: "new recipes", unit: "recipes" },
  ],
};

guard(server, {
  ceilings: createCeilings({ policy, store: sqliteStore(db) }),
  user: () => RECIPE_USER,
  isMember: () => RECIPE_MEMBERS.split(",").includes(RECIPE_USER),
  tools: {
    add_recipes: {
      rows: ({ recipes }) => recipes.length,
      changed: (result) => result.structuredContent.added,
    },
    plan_week: { membersOnly: true },
  },
});

await server.connect(new StdioServerTransport());
