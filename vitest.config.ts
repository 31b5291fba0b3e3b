import fs from "node:fs";
import path from "node:path";
import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vitest/config";
import type { ProjectConfig } from "vitest/node";

/** These need their modules loaded anew: to replace one, to give them a DOM, or to count their calls. */
const isolated = fs
  .readdirSync("tests/unit", { recursive: true, encoding: "utf8" })
  .map((file) => `tests/unit/${file.replaceAll("\\", "/")}`)
  .filter((file) => file.endsWith(".test.ts"))
  .filter((file) => /vi\.mock\(|@vitest-environment|node:inspector/.test(fs.readFileSync(file, "utf8")));

const project = (test: ProjectConfig) => ({
  plugins: [svelte()],
  test: {
    alias: { dompurify: path.resolve("tests/support/dompurify.ts") },
    setupFiles: "tests/support/after-each-file.ts",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The default of one second is soon over on a busy machine.
    expect: { poll: { timeout: 30_000 } },
    ...test,
  },
});

export default defineConfig({
  test: {
    projects: [
      // The files of a worker share its modules and its compiled DuckDB, which take longer to load than most files to run.
      project({ name: "unit", include: ["tests/unit/**/*.test.ts"], exclude: isolated, isolate: false }),
      project({ name: "isolated", include: isolated }),
    ],
    // Each worker holds a DuckDB instance.
    maxWorkers: 2,
  },
});
