import * as v from "valibot";
import { foldName } from "../sql/names.ts";
import { AnnotationsSchema, SEPARATORS } from "./annotations.ts";
import { newId } from "./ids.ts";
import { memoize } from "./memoize.ts";
import { ParameterValueSchema } from "./parameter.ts";
import { EMPTY_PLAN, PlanSchema } from "./plan.ts";
import { openQuestions, QuestionSchema } from "./question.ts";
import { newRecipe, NoticeSchema, RecipeSchema, SourceFileSchema } from "./recipe.ts";
import { Refusal } from "./refusal.ts";
import { IdSchema, SourceTableSchema, type Column } from "./table.ts";
import { TypedSchema, type Typed } from "./typed-table.ts";

export type NodeId = string;

/** Ids are keys of plain objects, where a name such as "constructor" would find what every object has. */
const NodeIdSchema = v.pipe(
  IdSchema,
  v.check((id) => !(id in Object.prototype) && id !== "prototype", "that word cannot be an id"),
);

const common = { id: NodeIdSchema, name: v.string(), description: v.string() };

export const SourceSchema = v.object({
  kind: v.literal("source"),
  ...common,
  /** With none, and nothing `typed`, the source waits for a file, and `table` only lists the columns that are expected. */
  files: v.array(SourceFileSchema),
  typed: v.optional(TypedSchema),
  recipe: RecipeSchema,
  notices: v.array(NoticeSchema),
  /** All that its files raise, answered or not. */
  questions: v.optional(v.array(QuestionSchema), []),
  /** An earlier format stored it, and its files are still to be read for their questions. */
  unreviewed: v.optional(v.literal(true)),
  table: SourceTableSchema,
  ...AnnotationsSchema.entries,
});
export type Source = v.InferOutput<typeof SourceSchema>;
export type TypedSource = Source & { typed: Typed };

/** What is known of a text that came in and could not be made into SQL. `templateOf` says whether it still holds. */
const TemplateSchema = v.object({
  text: v.string(),
  inputs: v.array(IdSchema),
  reason: v.string(),
  /** What dbt made of the text, for a person to accept, and the names that the nodes have in it. */
  compiled: v.optional(v.object({ sql: v.string(), tables: v.array(v.object({ node: IdSchema, name: v.string() })) })),
});
export type Template = v.InferOutput<typeof TemplateSchema>;

const CellSchema = v.object({
  kind: v.literal("cell"),
  ...common,
  sql: v.string(),
  template: v.optional(TemplateSchema),
  ...AnnotationsSchema.entries,
});
export type Cell = v.InferOutput<typeof CellSchema>;

const ParameterSchema = v.object({ kind: v.literal("parameter"), ...common, value: ParameterValueSchema });
export type Parameter = v.InferOutput<typeof ParameterSchema>;

const ReportSchema = v.object({ kind: v.literal("report"), ...common, text: v.string() });
export type Report = v.InferOutput<typeof ReportSchema>;

export const NodeSchema = v.variant("kind", [SourceSchema, CellSchema, ParameterSchema, ReportSchema]);
export type Node = v.InferOutput<typeof NodeSchema>;

/** Markdown between the nodes. It is no node: it has no name, and nothing can read it. */
const NoteSchema = v.object({
  kind: v.literal("note"),
  id: NodeIdSchema,
  text: v.string(),
  /** The next node in the notebook; null after the last. */
  before: v.nullable(IdSchema),
});
export type Note = v.InferOutput<typeof NoteSchema>;

const ScratchSchema = v.object({
  sql: v.string(),
  /** The latest comes first. */
  history: v.array(v.object({ sql: v.string(), ranAt: v.string() })),
});
export type ScratchState = v.InferOutput<typeof ScratchSchema>;
export const EMPTY_SCRATCH: ScratchState = { sql: "", history: [] };

export const WorkspaceSchema = v.object({
  name: v.string(),
  createdAt: v.string(),
  /** What its copies in bundles and folders know it by. Read it with `identityOf`. */
  identity: v.optional(IdSchema),
  /** In the notebook's order, which has no bearing on the order of running. */
  nodes: v.array(NodeSchema),
  notes: v.optional(v.array(NoteSchema), []),
  /** The nodes whose cards show only their heading. */
  collapsed: v.optional(v.array(IdSchema), []),
  scratch: v.optional(ScratchSchema, EMPTY_SCRATCH),
  autoRun: v.optional(v.boolean(), false),
  plan: v.optional(PlanSchema, EMPTY_PLAN),
  /** Absent, they are the first. */
  separators: v.optional(v.picklist(SEPARATORS)),
});
export type Workspace = v.InferOutput<typeof WorkspaceSchema>;

export function emptyWorkspace(name: string, now: Date): Workspace {
  return {
    name,
    createdAt: now.toISOString(),
    identity: newId(),
    nodes: [],
    notes: [],
    collapsed: [],
    scratch: EMPTY_SCRATCH,
    autoRun: false,
    plan: EMPTY_PLAN,
  };
}

/** One that format 1 stored has only the millisecond of its making, which its bundles hold too. */
export function identityOf({ identity, createdAt }: Pick<Workspace, "identity" | "createdAt">): string {
  return identity ?? `made-${createdAt.replace(/\D/g, "").slice(0, 17)}`;
}

export function newCell(name: string, sql: string): Cell {
  return { kind: "cell", id: newId(), name, description: "", sql };
}

export function newWaitingSource(name: string, columns: Column[] = []): Source {
  const table = { version: newId(), columns, rowCount: 0 };
  const unread = { files: [], recipe: newRecipe(null), notices: [], questions: [] };
  return { kind: "source", id: newId(), name, description: "", ...unread, table };
}

/** A source with a question that has no answer yet. Its table is only one way of reading its files. */
export function isInDoubt(node: Node | undefined): boolean {
  return node?.kind === "source" && openQuestions(node).length > 0;
}

export function refuseIfInDoubt(nodes: readonly Node[]): void {
  const doubted = nodes.find(isInDoubt);
  if (doubted) throw new Refusal("in-doubt", `${doubted.name} has a question about its file. Answer it first.`);
}

export function newReport(name: string, text: string): Report {
  return { kind: "report", id: newId(), name, description: "", text };
}

const indexOf = memoize((nodes: readonly Node[]) => ({
  byId: new Map(nodes.map((node) => [node.id, node])),
  byName: new Map(nodes.map((node) => [foldName(node.name), node])),
}));

export function findNode(workspace: Workspace, id: NodeId): Node | undefined {
  return indexOf(workspace.nodes).byId.get(id);
}

/** Matches as SQL does, ignoring ASCII letter case. */
export function findByName(workspace: Workspace, name: string): Node | undefined {
  return indexOf(workspace.nodes).byName.get(foldName(name));
}

export function getNode(workspace: Workspace, id: NodeId): Node {
  const node = findNode(workspace, id);
  if (!node) throw new Refusal("unknown-node", "That source or cell has been deleted.");
  return node;
}

export function getByName(workspace: Workspace, name: string): Node {
  const node = findByName(workspace, name);
  if (!node) throw new Refusal("unknown-node", `Nothing in this workspace is called ${name}.`);
  return node;
}

export type NodeOf<Kind extends Node["kind"]> = Extract<Node, { kind: Kind }>;

export function isKind<Kind extends Node["kind"]>(node: Node | undefined, kind: Kind): node is NodeOf<Kind> {
  return node?.kind === kind;
}

export function asKind<Kind extends Node["kind"]>(node: Node, kind: Kind): NodeOf<Kind> {
  if (isKind(node, kind)) return node;
  throw new Refusal("wrong-kind", `${node.name} is a ${node.kind}, not a ${kind}.`);
}

export function isTyped(node: Node | undefined): node is TypedSource {
  return node?.kind === "source" && node.typed !== undefined;
}

export function asTyped(node: Node): TypedSource {
  if (isTyped(node)) return node;
  throw new Refusal("wrong-kind", `${node.name} is not a table that is typed in.`);
}

/** A source that has files, or waits for one. */
export function asFileSource(node: Node): Source {
  const source = asKind(node, "source");
  if (!source.typed) return source;
  throw new Refusal(
    "wrong-kind",
    `${node.name} is typed in, and reads no file. Edit its rows, or add the file as a new source.`,
  );
}

export function nodesOfKind<Kind extends Node["kind"]>(workspace: Workspace, kind: Kind): NodeOf<Kind>[] {
  return workspace.nodes.filter((node) => isKind(node, kind));
}

/** Whether it holds nothing that a person would miss. */
export function isBlank({ nodes, notes, plan }: Workspace): boolean {
  return nodes.length === 0 && notes.length === 0 && Object.values(plan).every(({ length }) => length === 0);
}
