import { afterAll, vi } from "vitest";
import { stopEngines } from "./engine.ts";

// The next test file runs in the same process, on the same modules.
afterAll(() => {
  stopEngines();
  vi.useRealTimers().restoreAllMocks().unstubAllGlobals().unstubAllEnvs();
});
