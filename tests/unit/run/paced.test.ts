import { expect, onTestFinished, test, vi } from "vitest";
import { subscribePaced } from "../../../src/core/session/paced.ts";
import type { SessionState } from "../../../src/core/session/state.ts";
import { Store } from "../../../src/core/store.ts";
import { analysisOf, cell } from "../ui/workspaces.ts";

const running = (label: string) => ({ task: { kind: "run", label, fraction: null } }) as const;

function watchRun() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { workspace } = analysisOf(cell("a", "SELECT 1"));
  const store = new Store({ workspace, outcomes: { a: { result: {} } }, task: null } as unknown as SessionState);
  const seen: (string | undefined)[] = [];
  const stop = subscribePaced(store, ({ task }) => seen.push(task?.label));
  for (const label of ["start", "one", "two"]) store.update(running(label));
  return { store, seen, stop };
}

test("a run's start shows at once, and its latest progress after a pause", () => {
  const { store, seen } = watchRun();
  store.update({ save: { state: "saving" } });
  expect(seen).toEqual([undefined, "start"]);
  vi.runAllTimers();
  expect(seen).toEqual([undefined, "start", "two"]);
});

test.each<[string, Partial<SessionState>, string | undefined]>([
  ["its end", { task: null }, undefined],
  ["an edit", { workspace: analysisOf(cell("a", "SELECT 2")).workspace }, "two"],
  ["a lost result", { outcomes: { a: {} } }, "two"],
  ["a finished save", { save: { state: "saved" } }, "two"],
  ["a failed save", { save: { state: "failed", message: "Storage is full." } }, "two"],
  ["another tab taking over", { readOnly: true }, "two"],
])("during a run, %s shows at once", (_, change, label) => {
  const { store, seen } = watchRun();
  store.update(change);
  expect(seen).toEqual([undefined, "start", label]);
  expect(vi.getTimerCount()).toBe(0);
});

test("nothing arrives after the end of the subscription", () => {
  const { seen, stop } = watchRun();
  stop();
  vi.runAllTimers();
  expect(seen).toEqual([undefined, "start"]);
});
