import { expect, test } from "vitest";
import type { RunChange } from "../../../src/model/history/changes.ts";
import type { SourceRun } from "../../../src/model/history/runs.ts";
import { emptyWorkspace, newCell, type Node } from "../../../src/model/workspace.ts";
import { changesSince } from "../../../src/ui/history/since.ts";
import { byDay, changesInBrief, headlineOf, remarksOn, titleOf } from "../../../src/ui/history/wording.ts";

function run(parts: Partial<SourceRun>): SourceRun {
  const times = { startedAt: "2026-07-31T21:59:58.000Z", endedAt: "2026-07-31T21:59:59.500Z" };
  const rest = { target: null, cells: [], blocked: [], cancelled: false };
  return { id: "r", clock: "2026-07-31 23:59:58.000", ...times, ...rest, ...parts };
}

test("runs are grouped by the day on their own clock, even one that no calendar has", () => {
  const clocks = [
    "2026-08-01 00:00:01.000",
    "2026-07-31 23:59:58.000",
    "2026-07-31 08:00:00.000",
    "2026-13-40 08:00:00.000",
  ];
  const days = byDay(clocks.map((clock) => run({ clock })));
  expect(days.map(({ title, runs }) => [title.replace(",", ""), runs.length])).toEqual([
    ["Saturday 1 August 2026", 1],
    ["Friday 31 July 2026", 2],
    ["2026-13-40", 1],
  ]);
  expect(titleOf(run({ pin: "July close" }))).toBe("July close (31 Jul 2026, 23:59:58)");
});

test("a run that never ended claims no duration", () => {
  expect(headlineOf(run({ target: "total" }))).toBe("Ran no cell up to total in 1.5 s");
  expect(headlineOf(run({ endedAt: null }))).toBe("Ran no cell");
  expect(remarksOn(run({ endedAt: null, blocked: ["a"] })).map(({ text }) => text)).toEqual([
    "Not finished",
    "1 blocked",
  ]);
});

const files = (added: string[], removed: string[]): RunChange => ({
  kind: "files",
  node: "n",
  name: "sales",
  added,
  removed,
});
const edited = (name: string): RunChange => ({ kind: "sql", node: name, name });

test.each<[RunChange[] | undefined, string]>([
  [undefined, ""],
  [[], "No file, SQL or parameter had changed."],
  [[files(["a.csv"], ["a.csv"])], "sales got a new version of a.csv."],
  [[files(["b.csv", "c.csv"], [])], "sales gained b.csv and c.csv."],
  [[files([], ["a.csv"])], "sales lost a.csv."],
  [[..."abcde"].map(edited), "a had its SQL edited; b had its SQL edited; 3 more changes."],
])("changes %j read as %j", (changes, words) => {
  expect(changesInBrief(run({ changes }))).toBe(words);
});

test("a lost comment can be restored, and a rename leaves nothing to restore", () => {
  const workspace = (...nodes: Node[]) => ({ ...emptyWorkspace("w", new Date(0)), nodes });
  const [base, reader, noted, gone] = [
    newCell("base", "SELECT 1"),
    newCell("reader", "FROM base"),
    newCell("noted", "SELECT 2 -- agreed with finance"),
    newCell("gone", "SELECT 3"),
  ];
  const now = workspace({ ...base, name: "root" }, { ...reader, sql: "FROM root" }, { ...noted, sql: "SELECT 2" });
  expect(Object.fromEntries(changesSince(workspace(base, reader, noted, gone), now))).toEqual({
    [noted.id]: "Edited since",
    [gone.id]: "Deleted since",
  });
});
