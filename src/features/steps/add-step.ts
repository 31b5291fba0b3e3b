import type { Session } from "../../core/session/session.ts";
import { placeOfCard } from "../../model/cards.ts";
import { newId } from "../../model/ids.ts";
import { freeName, freeNodeName, LONGEST_NAME } from "../../model/naming.ts";
import { periodsAmong } from "../../model/period.ts";
import { Refusal } from "../../model/refusal.ts";
import { isNumericType } from "../../model/table.ts";
import { findNode, newCell, type NodeId, type Workspace } from "../../model/workspace.ts";
import { narrows, type ViewSettings } from "../tables/view/settings.ts";
import type { StepPreview } from "./preview.ts";
import type { Measure, Step, StepKind, StepTable } from "./step.ts";

/** The choices that a dialog opens with. `settings` are those of the input's grid. */
export function firstChoices(kind: StepKind, input: StepTable, others: StepTable[], settings: ViewSettings): Step {
  const names = input.columns.map(({ name }) => name);
  const numbers = input.columns.filter(({ type }) => isNumericType(type));
  // A whole number is as likely a code as an amount.
  const amounts = numbers.filter(({ type }) => !type.includes("INT")).map(({ name }) => name);
  switch (kind) {
    case "filter":
      return { kind, settings };
    case "summarise": {
      const value: Measure = amounts.length > 0 ? { aggregate: "sum", column: amounts[0] } : { aggregate: "rows" };
      return { kind, rows: [], values: [value] };
    }
    case "look-up":
      return { kind, table: others.length === 1 ? others[0].id : undefined, keys: [], columns: [], asNumbers: false };
    case "stack":
      return { kind, tables: [], namesTables: true };
    case "unpivot": {
      const columns = periodsAmong(input.columns);
      const nameColumn = freeName(names, columns.length > 0 ? "period" : "heading");
      const valueColumn = freeName(names, "value");
      return { kind, columns, takesLater: true, nameColumn, valueColumn };
    }
    case "deduplicate":
      return { kind, key: [] };
  }
}

function suffixOf(workspace: Workspace, step: Step): string {
  switch (step.kind) {
    case "filter":
      return narrows(step.settings) ? "filtered" : "sorted";
    case "summarise": {
      const by = step.rows.at(0) ?? step.across;
      return by ? `by_${by.period ?? by.column}` : "summary";
    }
    case "look-up":
      return `with_${findNode(workspace, step.table ?? "")?.name ?? "lookup"}`;
    case "stack":
      return "stacked";
    case "unpivot":
      return "unpivoted";
    case "deduplicate":
      return "unique";
  }
}

export function proposeName(workspace: Workspace, input: StepTable, step: Step): string {
  const suffix = suffixOf(workspace, step)
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "_")
    .replace(/_$/, "");
  return freeNodeName(
    workspace,
    [...`${input.name}_${suffix}`]
      .slice(0, LONGEST_NAME / 2)
      .join("")
      .trim(),
  );
}

/** Makes a cell of what was previewed, right after its input. */
export function addStep(session: Session, { input, sql, remarks, guards = [] }: StepPreview, name: string): NodeId {
  const stop = remarks.find(({ tone }) => tone === "stop");
  if (stop) throw new Refusal("step-stopped", stop.text);
  const checks = guards.map((rule) => ({ id: newId(), rule, severity: "warn" as const }));
  const cell = { ...newCell(name, sql), ...(checks.length > 0 && { checks }) };
  const at = placeOfCard(session.workspace, input) + 1;
  session.edit({ kind: "add", nodes: [cell], at });
  return cell.id;
}
