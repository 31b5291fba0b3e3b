import * as v from "valibot";
import { cancellation } from "../../../../engine/errors.ts";
import type { SourcePlan } from "../../../../files/reading.ts";
import { annotated } from "../../../../model/annotations.ts";
import type { Check } from "../../../../model/check.ts";
import { addTo } from "../../../../model/collections.ts";
import { applyEdit, type Edit } from "../../../../model/edits/edit.ts";
import { newId } from "../../../../model/ids.ts";
import type { TableNode } from "../../../../model/kinds.ts";
import { checkName } from "../../../../model/naming.ts";
import { isWaiting } from "../../../../model/origins.ts";
import { Refusal } from "../../../../model/refusal.ts";
import {
  emptyWorkspace,
  isBlank,
  newWaitingSource,
  NodeSchema,
  type Node,
  type NodeId,
  type Note,
} from "../../../../model/workspace.ts";
import { foldName } from "../../../../sql/names.ts";
import { createWorkspace, freeWorkspaceName } from "../../../workspaces/commands.ts";
import type { WorkspaceManager } from "../../../workspaces/manager.ts";
import { readProjectData } from "./data.ts";
import type { DbtModel, DbtProject, DbtTable, ProjectFiles } from "./parse/project.ts";
import { readDbtProject } from "./read.ts";
import { unzipProject } from "./unzip.ts";

/** What came in, and what did not. */
export interface DbtImport {
  project: string;
  /** The workspace that holds it, which is now open. */
  workspace: string;
  counts: Record<Node["kind"] | "check", number>;
  /** The sources that wait for a file. */
  waiting: string[];
  cannotRun: { name: string; reason: string; compiledSql?: string }[];
  notCarried: string[];
}

/** A project's files by path, a zip of them, or its manifest. */
export type DbtInput = ProjectFiles | File;

async function filesOf(input: DbtInput): Promise<ProjectFiles> {
  if (!(input instanceof File)) return input;
  const isZip = (await input.slice(0, 2).text()) === "PK";
  return isZip ? unzipProject(input, input.name) : new Map([[input.name, input]]);
}

function noteOn(project: string, notCarried: string[]): Note | undefined {
  if (notCarried.length === 0) return undefined;
  const asText = (text: string): string =>
    text.replace(/\s+/g, " ").replace(/[\\`*[\]<>&~#]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
  const lines = notCarried.map((line) => `- ${asText(line)}`);
  const text = [`**Not carried from the dbt project ${asText(project)}**`, "", ...lines].join("\n");
  return { kind: "note", id: newId(), text, before: null };
}

/** What could not be opened again must never be saved. */
function checkStorable(project: DbtProject, nodes: Node[]): void {
  for (const node of nodes) {
    const issue = v.safeParse(NodeSchema, node).issues?.[0];
    if (!issue) continue;
    const cause = `${node.name} in ${project.name} cannot be stored (${v.getDotPath(issue)}: ${issue.message})`;
    throw new Refusal("bad-dbt-project", `${cause}. Correct it in the project, and drop that again.`);
  }
}

/**
 * Brings a dbt project in as one step, and runs nothing. It takes the open workspace only if that is blank, since its
 * names could capture the references of other cells. All that can be refused is tried before anything changes.
 */
export async function importDbt(manager: WorkspaceManager, input: DbtInput): Promise<DbtImport> {
  const { session } = manager;
  const { project, data } = await session.work(
    { kind: "import", label: "Reading the dbt project" },
    async (control) => {
      const read = await readDbtProject(await filesOf(input));
      const found = await readProjectData(session.snapshot, read, control);
      if (control.signal.aborted) throw cancellation();
      return { project: read, data: found };
    },
  );

  const nodes = nodesOfProject(project, data.plans);
  const notCarried = [...project.notCarried, ...data.remarks];
  const edit: Edit = { kind: "add", nodes, note: noteOn(project.name, notCarried), label: `adding ${project.name}` };
  checkName(project.name);
  checkStorable(project, nodes);
  applyEdit(emptyWorkspace(project.name, manager.host.now()), edit);

  const { workspace, readOnly } = manager.session.state.value;
  // With auto-rerun on, the project's SQL would run unasked.
  if (!isBlank(workspace) || readOnly || workspace.autoRun)
    await createWorkspace(manager, await freeWorkspaceName(manager, project.name));
  manager.session.edit(edit, data.originals);
  const { separators } = project;
  if (separators)
    manager.session.dispatch({ kind: "edit", edit: { kind: "set-separators", separators }, step: "none" });

  const { tables, models, parameters, reports, checks } = project;
  return {
    project: project.name,
    workspace: manager.session.workspace.name,
    counts: {
      source: tables.length,
      cell: models.length,
      check: checks.length,
      parameter: parameters.length,
      report: reports.length,
    },
    waiting: nodes.filter(isWaiting).map(({ name }) => name),
    cannotRun: models.flatMap(({ name, cannotRun: reason, compiledSql }) =>
      reason === undefined ? [] : [{ name, reason, ...(compiledSql !== undefined && { compiledSql }) }],
    ),
    notCarried,
  };
}

/** Parameters, sources, cells and reports, in that order. */
function nodesOfProject(project: DbtProject, plans: ReadonlyMap<string, SourcePlan>): Node[] {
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
  for (const { node, rule, ...settings } of project.checks) {
    const check = { id: newId(), rule: "node" in rule ? { ...rule, node: idOf(rule.node) } : rule, ...settings };
    addTo(checks, idOf(node), check);
  }
  const withAnnotations = (node: TableNode, { grain, limitations, chart, looks }: DbtTable | DbtModel): TableNode =>
    annotated(node, { checks: checks.get(node.id), grain, limitations, chart, looks });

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
