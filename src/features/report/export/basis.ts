import type { Check } from "../../../model/check.ts";
import { checksOf } from "../../../model/checks/list.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import { verdictOf, type Verdict } from "../../../model/freshness/verdict.ts";
import { upstream } from "../../../model/graph/graph.ts";
import { isVariable, type TableNode, type Variable } from "../../../model/kinds.ts";
import type { Node, Report } from "../../../model/workspace.ts";
import { planSteps } from "../../plan/plan.ts";
import type { ResolvedReport } from "../resolved.ts";
import type { Inline } from "./blocks.ts";

export interface JudgedCheck {
  check: Check;
  verdict: Verdict;
}

export interface BasisStep {
  /** From 1, in the order of running. */
  number: number;
  node: TableNode;
  checks: JudgedCheck[];
}

/** What a report stands on. Nothing else of the workspace leaves with it, but for the written Plan. */
export interface ReportBasis {
  analysis: Analysis;
  report: Report;
  resolved: ResolvedReport;
  steps: BasisStep[];
  parameters: Variable[];
}

export function reportBasis(resolved: ResolvedReport, report: Report): ReportBasis {
  const { analysis } = resolved;
  const above = upstream(analysis.graph, report.id);
  const steps = planSteps(analysis, above).map(({ output: node }, place) => ({
    number: place + 1,
    node,
    checks: checksOf(node).map((check) => ({ check, verdict: verdictOf(analysis, node, check) })),
  }));
  const parameters = analysis.workspace.nodes.filter(isVariable).filter(({ id }) => above.has(id));
  return { analysis, report, resolved, steps, parameters };
}

/** The id of a node's entry in the appendix. A node's own id needs no escaping. */
export function anchorOf(id: Node["id"]): string {
  return `step-${id}`;
}

export function linkTo({ id, name }: Node): Inline {
  return { kind: "link", text: name, anchor: anchorOf(id) };
}
