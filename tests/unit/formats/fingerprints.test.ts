import { expect, test } from "vitest";
import { markRoundedResults } from "../../../src/model/format/2-rounded-results.ts";
import { analyse } from "../../../src/model/freshness/analyse.ts";
import { analysisOf, cell } from "../ui/workspaces.ts";

test("a result that was fresh in a kept run stays so, whatever fingerprint format 1 gave its SQL", () => {
  const { workspace } = analysisOf(cell("ran", "SELECT 1"), cell("edited", "SELECT 2"));
  const result = {
    table: { version: "v1", columns: [], rowCount: 1 },
    evidence: { sql: "as format 1 read it", inputs: {} },
    clock: "2026-07-31 09:30:00.000",
  };
  const outcomes = { ran: { result }, edited: { result } };
  const runs = [{ snapshot: { workspace, outcomes, notFresh: ["edited"] } }];

  const migrated = markRoundedResults({ workspace, outcomes, runs });
  const states = (each) => [...analyse(workspace, each, "2026-07-31").statuses.values()].map(({ state }) => state);
  expect(states(migrated.runs[0].snapshot.outcomes)).toEqual(["fresh", "stale"]);
  // Nothing records whether a present result was fresh.
  expect(states(migrated.outcomes)).toEqual(["stale", "stale"]);
});
