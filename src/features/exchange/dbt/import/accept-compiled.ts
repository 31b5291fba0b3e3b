import type { Session } from "../../../../core/session/session.ts";
import { inPresentNames } from "../../../../model/edits/present-names.ts";
import { templateOf } from "../../../../model/graph/references.ts";
import { Refusal } from "../../../../model/refusal.ts";
import { asKind, getNode, newCell, type NodeId } from "../../../../model/workspace.ts";

/** Puts the SQL that dbt compiled in the place of a cell's template, as a step that can be undone. */
export function acceptCompiled(session: Session, id: NodeId): void {
  const { workspace } = session;
  const whole = asKind(getNode(workspace, id), "cell");
  const { template, ...cell } = whole;
  const compiled = templateOf(whole)?.compiled;
  if (!compiled) throw new Refusal("nothing-to-accept", `${cell.name} has no SQL from dbt that waits to be accepted.`);
  const then = { ...workspace, nodes: compiled.tables.map(({ node, name }) => ({ ...newCell(name, ""), id: node })) };
  const sql = inPresentNames(newCell(cell.name, compiled.sql), then, workspace, `dbt's SQL for ${cell.name}`);
  session.edit({ kind: "replace", node: { ...cell, sql } });
}
