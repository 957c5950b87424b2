import { readFileSync } from "node:fs";

/** The code blocks of one language in a page. A `// => text` line is what the code must print. */
export function examplesIn(page, language) {
  const blocks = readFileSync(page, "utf8").matchAll(/^```(\w+)\n(.*?)^```$/gms);
  return [...blocks]
    .filter((block) => block[1] === language)
    .map(([, , code]) => {
      const lines = [...code.matchAll(/\/\/ => (.*)/g)].map(([, line]) => line);
      return { code, printed: lines.join("\n") };
    });
}
