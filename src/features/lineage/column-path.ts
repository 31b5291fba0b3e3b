import type { Snapshot } from "../../core/snapshot.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import { isTableNode } from "../../model/kinds.ts";
import { findByName, getNode, type NodeId } from "../../model/workspace.ts";
import type { InputColumn, Role } from "../../sql/lineage/flow.ts";
import { foldName } from "../../sql/names.ts";
import { columnFacts, unknownColumn, type ColumnFacts, type NodeColumns } from "./column-facts.ts";
import { columnUses, type ColumnUse } from "./column-uses.ts";
import { BY_STRENGTH, columnImpact, type Impact, type Reach } from "./impact.ts";

export interface ColumnRef {
  node: NodeId;
  column: string;
}

/** Stands for a node as a whole, where its columns are not known. No column has an empty name. */
const WHOLE = "";

export interface PathStep extends ColumnRef, ColumnFacts {
  /** The node's. */
  name: string;
  reach: Reach;
}

export interface PathLink {
  from: ColumnRef;
  to: ColumnRef;
  reach: Reach;
}

/** A column that decides the rows of a cell on the path. */
export interface RowDecider {
  table: string;
  column: string;
  cell: string;
  roles: Role[];
}

export interface ColumnPath {
  chosen: ColumnRef;
  /** The chosen node's. */
  name: string;
  /** Inputs first. Empty where the node no longer has the column. */
  steps: PathStep[];
  links: PathLink[];
  deciders: RowDecider[];
  /** The cells at which the path may be incomplete. */
  gaps: { name: string; problem?: string }[];
  /** For a source's column, the cells that depend on it. */
  impact?: (Impact & { name: string })[];
  /** For a source's column, the checks, charts and reports that name it or a column that is made from it. */
  uses: ColumnUse[];
}

const rank = (reach: Reach): number => BY_STRENGTH.indexOf(reach);
const weaker = (a: Reach, b: Reach): Reach => (rank(a) > rank(b) ? a : b);
const keyOf = ({ node, column }: ColumnRef): string => `${node}:${foldName(column)}`;

type Reached = Map<string, Reach>;
interface Input extends InputColumn {
  ref: ColumnRef;
  role?: Role;
}

class PathFinder {
  readonly steps: PathStep[] = [];
  readonly links = new Map<string, PathLink>();
  readonly deciders = new Map<string, RowDecider>();
  readonly gaps = new Map<NodeId, ColumnPath["gaps"][number]>();
  readonly #analysis: Analysis;
  readonly #read: (id: NodeId) => Promise<NodeColumns>;

  constructor(analysis: Analysis, read: (id: NodeId) => Promise<NodeColumns>) {
    this.#analysis = analysis;
    this.#read = read;
  }

  /** Adds the chosen column and all that it is made from. */
  async climb(chosen: ColumnRef): Promise<void> {
    const { graph, workspace } = this.#analysis;
    const reached: Reached = new Map([[keyOf(chosen), "direct"]]);
    const nodes = new Set([chosen.node]);
    for (const node of graph.order.toReversed()) {
      if (!nodes.has(node)) continue;
      const { columns, problem } = await this.#read(node);
      const known = columns.filter(({ column }) => reached.has(keyOf({ node, column })));
      const steps = (known.length === 0 && problem ? [unknownColumn(WHOLE)] : known).map((facts) =>
        this.#step(node, facts, reached.get(keyOf({ node, column: facts.column })) ?? "unknown", problem),
      );
      this.steps.unshift(...steps);
      const drawn = new Set<string>();
      for (const step of steps.toSorted((a, b) => rank(a.reach) - rank(b.reach))) {
        for (const input of this.#inputsOf(step)) {
          const key = keyOf(input.ref);
          if (input.role) this.#decide(input, input.role, step);
          // One line says that a column decides a cell's rows. More, to columns that are only indirect, are clutter.
          if (input.role && step.reach !== "direct" && drawn.has(key)) continue;
          const reach = weaker(step.reach, input.role ? "indirect" : "direct");
          this.#link(input.ref, step, reach, reached, key);
          drawn.add(key);
          nodes.add(input.ref.node);
        }
        if (step.from && step.indirect) continue;
        const tables = (graph.inputs.get(node) ?? []).filter((id) => isTableNode(getNode(workspace, id)));
        for (const input of tables) this.#link({ node: input, column: WHOLE }, step, "unknown");
      }
    }
  }

  /** Adds all that is made from the chosen column. */
  async descend(chosen: ColumnRef): Promise<void> {
    const { graph } = this.#analysis;
    const reached: Reached = new Map([[keyOf(chosen), "direct"]]);
    /** For each node on the way, a column that the path reaches. */
    const entries = new Map([[chosen.node, chosen]]);
    for (const node of graph.order) {
      const doors = (graph.inputs.get(node) ?? []).flatMap((id) => entries.get(id) ?? []);
      if (doors.length === 0 || node === chosen.node) continue;
      const { columns, problem } = await this.#read(node);
      for (const facts of problem ? [unknownColumn(WHOLE)] : columns) {
        const to = { node, column: facts.column };
        const key = keyOf(to);
        for (const input of this.#inputsOf(facts)) {
          const before = reached.get(keyOf(input.ref)) ?? reached.get(keyOf({ ...input.ref, column: WHOLE }));
          if (!before) continue;
          this.#link(input.ref, to, weaker(before, input.role ? "indirect" : "direct"), reached, key);
          if (input.role && before !== "unknown") this.#decide(input, input.role, to);
        }
        if (!facts.from || !facts.indirect) for (const door of doors) this.#link(door, to, "unknown", reached, key);
        const reach = reached.get(key);
        if (!reach) continue;
        this.steps.push(this.#step(node, facts, reach, problem));
        if (!entries.has(node)) entries.set(node, to);
      }
    }
  }

  #step(node: NodeId, facts: ColumnFacts, reach: Reach, problem?: string): PathStep {
    const { name } = getNode(this.#analysis.workspace, node);
    if (!facts.from || !facts.indirect) this.gaps.set(node, { name, problem });
    return { ...facts, node, name, reach };
  }

  #inputsOf({ from, indirect }: ColumnFacts): Input[] {
    return [...(from ?? []), ...(indirect ?? [])].flatMap((input) => {
      const node = findByName(this.#analysis.workspace, input.table);
      return node ? { ...input, ref: { node: node.id, column: input.column } } : [];
    });
  }

  /** Of two ties between the same columns, the stronger is kept. It also marks `key` as reached. */
  #link(from: ColumnRef, { node, column }: ColumnRef, reach: Reach, reached?: Reached, key = ""): void {
    const beats = (old?: Reach): boolean => !old || rank(reach) < rank(old);
    const pair = JSON.stringify([keyOf(from), node, column]);
    if (beats(this.links.get(pair)?.reach)) this.links.set(pair, { from, to: { node, column }, reach });
    if (beats(reached?.get(key))) reached?.set(key, reach);
  }

  #decide({ table, column, ref }: Input, role: Role, { node }: ColumnRef): void {
    const key = `${node}:${keyOf(ref)}`;
    const roles = [...new Set([...(this.deciders.get(key)?.roles ?? []), role])];
    this.deciders.set(key, { table, column, roles, cell: getNode(this.#analysis.workspace, node).name });
  }
}

/** A column's way from the files to every result. Only the cells on that way are read. */
export async function columnPath(snapshot: Snapshot, chosen: ColumnRef, signal?: AbortSignal): Promise<ColumnPath> {
  const { analysis } = snapshot;
  const { name, kind } = getNode(analysis.workspace, chosen.node);
  const finder = new PathFinder(analysis, (id) => (signal?.throwIfAborted(), columnFacts(snapshot, id)));
  await finder.climb(chosen);
  const exists = finder.steps.length > 0;
  if (exists) await finder.descend(chosen);
  const impact = exists && kind === "source" ? await columnImpact(snapshot, chosen.node, chosen.column) : undefined;
  const places = new Map(analysis.graph.order.map((id, place) => [getNode(analysis.workspace, id).name, place]));
  return {
    chosen,
    name,
    steps: finder.steps,
    links: [...finder.links.values()],
    deciders: [...finder.deciders.values()].sort((a, b) => (places.get(a.cell) ?? 0) - (places.get(b.cell) ?? 0)),
    gaps: [...finder.gaps.values()],
    impact: impact?.map((each) => ({ ...each, name: getNode(analysis.workspace, each.cell).name })),
    uses: impact ? usesReached(analysis, [{ cell: chosen.node, columns: [chosen.column] }, ...impact]) : [],
  };
}

function usesReached({ workspace }: Analysis, reached: { cell: NodeId; columns: string[] }[]): ColumnUse[] {
  const keys = new Set(reached.flatMap(({ cell, columns }) => columns.map((column) => keyOf({ node: cell, column }))));
  const uses = columnUses(workspace).filter((use) =>
    use.columns.some((column) => keys.has(keyOf({ node: use.table, column }))),
  );
  return [...new Map(uses.map((use) => [use.label, use])).values()];
}
