// Builds www/dist, and the package that it uses.

import "./build.js";
import { run } from "./lib/shell.js";

run("tsc", ["--project", "www"]);
run("vite", ["build", "www", "--logLevel", "warn"]);
