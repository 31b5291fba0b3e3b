import { expect, test, vi } from "vitest";
import { sanitise } from "../../../src/features/report/render/safe-html.ts";

vi.mock("dompurify", async () => {
  const { createRequire } = await import("node:module");
  return { default: createRequire(import.meta.url)("dompurify") as unknown };
});

test("without a DOM nothing is passed as safe", () => {
  expect(() => sanitise("<p>Text</p>")).toThrow("without a DOM");
});
