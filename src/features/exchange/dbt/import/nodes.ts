import type { SourcePlan } from "../../../../files/reading.ts";
import { annotated } from "../../../../model/annotations.ts";
import type { Check } from "../../../../model/check.ts";
import { newId } from "../../../../model/ids.ts";
import type { TableNode } from "../../../../model/kinds.ts";
import { Refusal } from "../../../../model/refusal.ts";
import { newWaitingSource, type Node, type NodeId } from "../../../../model/workspace.ts";
import { foldName } from "../../../../sql/names.ts";
import type { DbtModel, DbtProject, DbtTable } from "./parse/project.ts";

/** Parameters, sources, cells and reports, in that order. */
export function nodesOfProject(project: DbtProject, plans: ReadonlyMap<string, SourcePlan>): Node[] {
  const { parameters, tables, models, reports } = project;
  const ids = new Map([...parameters, ...tables, ...models, ...reports].map(({ name }) => [foldName(name), newId()]));
  const idOf = (name: string): NodeId => {
    const id = ids.get(foldName(name));
    if (id !== undefined) return id;
    throw new Refusal("bad-dbt-project", `${project.name} refers to ${name}, which it does not define.`);
  };
  type Named = Pick<Node, "name" | "description">;
  const common = ({ name, description }: Named): Named & { id: NodeId } => ({ id: idOf(name), name, description });

  const checks = new Map<NodeId, Check[]>();
  for (const { node, rule, severity } of project.checks) {
    const check = { id: newId(), rule: "node" in rule ? { ...rule, node: idOf(rule.node) } : rule, severity };
    checks.set(idOf(node), [...(checks.get(idOf(node)) ?? []), check]);
  }
  const withAnnotations = (node: TableNode, { grain, limitations, chart }: DbtTable | DbtModel): TableNode =>
    annotated(node, { checks: checks.get(node.id), grain, limitations, chart });

  const sourceOf = (table: DbtTable): TableNode => {
    const columns = table.columns.map(({ name, type }) => ({ name, type: type ?? "" }));
    const source = { ...newWaitingSource(table.name, columns), ...plans.get(table.name), ...common(table) };
    return withAnnotations(source, table);
  };
  const cellOf = (model: DbtModel): TableNode => {
    const { sql, cannotRun: reason, compiledSql } = model;
    const tables = model.inputs.map((name) => ({ node: idOf(name), name }));
    const offer = compiledSql === undefined ? {} : { compiled: { sql: compiledSql, tables } };
    const template = reason === undefined ? undefined : { text: sql, inputs: model.inputs.map(idOf), reason, ...offer };
    return withAnnotations({ kind: "cell", ...common(model), sql, ...(template && { template }) }, model);
  };
  return [
    ...parameters.map((each): Node => ({ kind: "parameter", ...common(each), value: each.value })),
    ...tables.map(sourceOf),
    ...models.map(cellOf),
    ...reports.map((each): Node => ({ kind: "report", ...common(each), text: each.text })),
  ];
}
