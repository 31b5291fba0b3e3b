import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["tests/dbt/*.test.ts"], setupFiles: "tests/support/after-each-file.ts", testTimeout: 300_000 },
});
