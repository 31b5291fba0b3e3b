import { Refusal } from "../../model/refusal.ts";
import { MissingColumn, readFigure } from "./queries/read-figure.ts";
import type { Runs } from "./run-pair.ts";
import type { Reading } from "./steps/figure-value.ts";
import type { Side } from "./steps/pairing.ts";

/** The figure as each run stored it. Refuses a question that picks no value at all, or more than one. */
export async function readEnds(runs: Runs): Promise<Record<Side, Reading>> {
  const after = await readEnd(runs, "after");
  const before = await readEnd(runs, "before");
  if (before.rows + after.rows > 0) return { before, after };
  throw new Refusal("no-value", `${runs.nodes.after.name} has no such row in either run. Pick the value again.`);
}

async function readEnd(runs: Runs, side: Side): Promise<Reading> {
  const { snapshot, question, control, nodes } = runs;
  const { name } = nodes.after;
  const [has, when, orElse] = side === "after" ? ["has", "", ""] : ["had", " in that run", ", or another run"];
  const table = await runs.open(side, nodes[side]);
  const reading = await readFigure(snapshot.engine, table, question, control.signal).catch((error: unknown) => {
    if (!(error instanceof MissingColumn)) throw error;
    const renaming = side === "before" ? " If the column was both renamed and changed, give it its earlier name." : "";
    const wayOut = `Pick another value${orElse}.${renaming}`;
    throw new Refusal(error.code, `${name} ${has} no column ${error.column}${when}. ${wayOut}`);
  });
  if (reading.rows < 2) return reading;
  const columns = Object.keys(question.where).join(" and ");
  const rows = columns ? `several rows with that ${columns}` : "several rows";
  throw new Refusal(
    "row-not-unique",
    `${name} ${has} ${rows}${when}, so there is no one value to compare. Name the row by more columns${orElse}.`,
  );
}
