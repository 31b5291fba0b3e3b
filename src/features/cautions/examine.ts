import type { Snapshot } from "../../core/snapshot.ts";
import { cancellation } from "../../engine/errors.ts";
import { roundedSql, ScratchTables } from "../../engine/scratch.ts";
import { columnAt } from "../../engine/stored-table.ts";
import { sha256Of } from "../../model/ids.ts";
import { messageOf } from "../../model/refusal.ts";
import type { Cell, NodeId, Report } from "../../model/workspace.ts";
import { storedChain } from "../trace/contributions/chain.ts";
import { withRelations } from "../trace/contributions/relations.ts";
import type { Caution, CautionCode } from "./caution.ts";
import { embedCautions } from "./embeds.ts";
import { auditCautions } from "./figures.ts";
import { countedTwice } from "./finders/counted-twice.ts";
import type { Finder, Finding } from "./finders/finding.ts";
import { joinDropsRows } from "./finders/join-drops-rows.ts";
import { notFinite } from "./finders/not-finite.ts";
import { nullInNotIn } from "./finders/null-in-not-in.ts";
import { nullInSum } from "./finders/null-in-sum.ts";
import { pivotDropsRows } from "./finders/pivot-drops-rows.ts";
import { examinable, knownCautions, type Examination } from "./known.ts";

const FINDERS: Record<CautionCode, Finder> = {
  "counted-twice": countedTwice,
  "join-drops-rows": joinDropsRows,
  "pivot-drops-rows": pivotDropsRows,
  "null-in-not-in": nullInNotIn,
  "null-in-sum": nullInSum,
  "not-finite": notFinite,
};

/** Whether it is a finder that gives such cautions, and not an audit. */
export function isFound(code: Caution["code"]): code is CautionCode {
  return code in FINDERS;
}

export function findersFor(snapshot: Snapshot, cell: Cell): [CautionCode, Finder][] {
  return (Object.entries(FINDERS) as [CautionCode, Finder][]).filter(([, { applies }]) => applies(snapshot, cell));
}

/** A fresh cell's findings of one kind, by their cautions' ids. Their rows last as long as `scratch`. */
export async function findingsOf(
  snapshot: Snapshot,
  cell: Cell,
  code: CautionCode,
  scratch: ScratchTables,
  signal: AbortSignal,
): Promise<Map<string, Finding>> {
  const chain = await storedChain(snapshot, cell, signal);
  const findings = await withRelations(snapshot.engine, scratch, signal, (relations) =>
    FINDERS[code].find(relations, relations.of(chain), snapshot.analysis),
  );
  const byId = new Map<string, Finding>();
  for (const finding of findings) {
    let id = `${code} ${finding.subject}`.trim();
    // Two subqueries of one cell can go by the same name.
    while (byId.has(id)) id += "+";
    byId.set(id, finding);
  }
  return byId;
}

/** An acceptance is of this SQL on these rows. With any other, the cause may be a new one. */
async function evidenceOf(snapshot: Snapshot, cell: Cell, finding: Finding, signal: AbortSignal): Promise<string> {
  const { cause, extent, rows } = finding;
  const queries = [cell.id, cause].map((id) => id && snapshot.analysis.outcomes[id]?.result?.evidence.sql);
  const values = rows?.of.columns.map(({ type }, i) => roundedSql(columnAt(i), type));
  const hashed =
    rows &&
    (await snapshot.engine.query(
      `SELECT sum(hash(${values}))::VARCHAR FROM ${rows.of.table} WHERE rowid IN (SELECT rid FROM ${rows.set.table})`,
      signal,
    ));
  return sha256Of(new TextEncoder().encode(JSON.stringify([queries, extent, hashed])));
}

/** It rejects only when it is cancelled. Any other trouble is its `gap`. */
export function examine(snapshot: Snapshot, node: Cell | Report, signal: AbortSignal): Promise<Examination> {
  return node.kind === "report" ? examineReport(snapshot, node, signal) : examineCell(snapshot, node, signal);
}

async function examineReport(snapshot: Snapshot, report: Report, signal: AbortSignal): Promise<Examination> {
  const examination: Examination = { cautions: [] };
  for (const find of [auditCautions, embedCautions]) {
    try {
      examination.cautions.push(...(await find(snapshot, report, signal)));
    } catch (error) {
      examination.gap = messageOf(error);
    }
    if (signal.aborted) throw cancellation();
  }
  return examination;
}

async function examineCell(snapshot: Snapshot, cell: Cell, signal: AbortSignal): Promise<Examination> {
  const examination: Examination = { cautions: [] };
  for (const [code] of findersFor(snapshot, cell)) {
    const scratch = new ScratchTables(snapshot.engine);
    try {
      for (const [id, finding] of await findingsOf(snapshot, cell, code, scratch, signal)) {
        const { message, columns, cause, rows } = finding;
        const evidence = await evidenceOf(snapshot, cell, finding, signal);
        examination.cautions.push({
          code,
          node: cell.id,
          id,
          message,
          evidence,
          columns,
          cause,
          opens: rows && "rows",
        });
      }
    } catch (error) {
      examination.gap = messageOf(error);
    } finally {
      await scratch.release();
    }
    // Unwinding takes a cancelled step for one that it cannot take apart, and may so have found too little.
    if (signal.aborted) throw cancellation();
  }
  return examination;
}

export interface Examined {
  /** Open or accepted, in the order of running. */
  cautions: Caution[];
  gaps: { cell: Cell | Report; gap: string }[];
}

/** Inside a job that has its turn: examines whatever of a node and the cells above it has not been. */
export async function examineUpTo(snapshot: Snapshot, id: NodeId, signal: AbortSignal): Promise<Examined> {
  const { analysis } = snapshot;
  const known = knownCautions(snapshot);
  const examined: Examined = { cautions: [], gaps: [] };
  for (const cell of examinable(analysis, id)) {
    let examination = known.of(analysis, cell.id);
    if (!examination || examination.gap !== undefined) {
      examination = await examine(snapshot, cell, signal);
      known.record(analysis, [[cell.id, examination]]);
    }
    examined.cautions.push(...examination.cautions);
    if (examination.gap !== undefined) examined.gaps.push({ cell, gap: examination.gap });
  }
  return examined;
}

/** As a job of its own, for someone who will not wait for a pause. */
export function examineNow(snapshot: Snapshot, id: NodeId): Promise<Examined> {
  return snapshot.job({ kind: "trace", label: "Looking for cautions" }, (snapshot, { signal }) =>
    examineUpTo(snapshot, id, signal),
  );
}
