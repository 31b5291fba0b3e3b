import type { Snapshot } from "../../../core/snapshot.ts";
import { viewableNode } from "../../../core/viewable.ts";
import { borrowClockSql } from "../../../engine/setup.ts";
import { localClock } from "../../../model/clock.ts";
import { safeFileName } from "../../../model/escaping.ts";
import { isTableNode } from "../../../model/kinds.ts";
import { Refusal } from "../../../model/refusal.ts";
import { outgoing } from "../../tables/save/save.ts";
import { exactTexts } from "../shared/exact-sql.ts";
import type { ExportedFile } from "../shared/left-out.ts";
import { planScript } from "./plan.ts";
import { writeScript } from "./write.ts";

/** One script, with the sources' rows in it, that rebuilds every table in DuckDB's command line. */
export function exportScript(snapshot: Snapshot): Promise<ExportedFile> {
  return snapshot.job({ kind: "export", label: "Writing the SQL script" }, async (snapshot, control) => {
    const { analysis } = snapshot;
    if (!analysis.workspace.nodes.some(isTableNode)) {
      throw new Refusal("nothing-to-export", "There is no source or cell to put in a script. Add one first.");
    }
    const exact = await exactTexts(snapshot, control.signal);
    const plan = planScript(analysis, exact);
    const now = localClock(snapshot.now());
    const blob = await writeScript({
      analysis,
      plan,
      exact,
      data: plan.sources.map(({ id }) => outgoing(snapshot, viewableNode(snapshot, id), control)),
      clockOf: (cell) =>
        borrowClockSql((plan.fresh.includes(cell) && analysis.outcomes[cell.id]?.result?.clock) || now),
    });
    return { blob, fileName: `${safeFileName(analysis.workspace.name)}.sql`, notCarried: plan.notCarried };
  });
}
