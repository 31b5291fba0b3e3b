import { onTestFinished, vi } from "vitest";

/** Until the test ends, no timeout fires unless the test advances it, however slow the machine is. */
export function holdTimeouts() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
}
