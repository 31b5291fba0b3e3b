import type { Snapshot } from "../../core/snapshot.ts";
import { downstream } from "../../model/graph/graph.ts";
import { getNode, type NodeId } from "../../model/workspace.ts";
import type { InputColumn } from "../../sql/lineage/flow.ts";
import { foldName } from "../../sql/names.ts";
import { flowsOf, lineageOf } from "./column-lineage.ts";

/** From the strongest to the weakest. */
export const BY_STRENGTH = ["direct", "indirect", "unknown"] as const;
/** How a column is tied to the chosen one: by its value, only by deciding rows, or perhaps not at all. */
export type Reach = (typeof BY_STRENGTH)[number];

export interface Impact {
  cell: NodeId;
  /** The cell's columns that are reached in the way that `how` says. None where it is only mentioned. */
  columns: string[];
  /** "mentioned": the SQL names it, and so needs it, though it bears on no output. */
  how: Reach | "mentioned";
}

/** Every cell below that reads a column, in run order, each once and by its strongest way. */
export async function columnImpact(snapshot: Snapshot, node: NodeId, column: string): Promise<Impact[]> {
  const { analysis } = snapshot;
  const { graph, workspace } = analysis;
  const below = downstream(graph, node);
  const reached = new Map([[getNode(workspace, node).name, new Map<string, Reach>([[foldName(column), "direct"]])]]);
  const wayTo = (input: InputColumn): Reach | undefined => reached.get(input.table)?.get(foldName(input.column));
  const impacts: Impact[] = [];
  for (const id of graph.order) {
    const cell = getNode(workspace, id);
    if (id === node || cell.kind !== "cell" || !below.has(id)) continue;
    if (!graph.inputs.get(id)?.some((input) => reached.has(getNode(workspace, input).name))) continue;
    const lineage = await lineageOf(snapshot, cell);
    const ways = flowsOf(analysis, cell, lineage).flatMap(({ column: name, from, indirect }) => {
      const decided = indirect?.map(wayTo).map((way) => (way === "direct" ? "indirect" : way));
      const found = from && decided ? [...from.map(wayTo), ...decided] : ["unknown"];
      const way = BY_STRENGTH.find((each) => found.includes(each));
      return way ? [{ name, way }] : [];
    });
    const how = lineage.flows ? BY_STRENGTH.find((each) => ways.some(({ way }) => way === each)) : "unknown";
    if (how) {
      reached.set(cell.name, new Map(ways.map(({ name, way }) => [foldName(name), way])));
      impacts.push({ cell: id, columns: ways.filter(({ way }) => way === how).map(({ name }) => name), how });
    } else if (!lineage.named) impacts.push({ cell: id, columns: [], how: "unknown" });
    else if (lineage.named.some(wayTo)) impacts.push({ cell: id, columns: [], how: "mentioned" });
  }
  return impacts;
}
