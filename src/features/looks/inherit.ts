import type { Snapshot } from "../../core/snapshot.ts";
import type { ValueFormat } from "../../model/annotations.ts";
import { commonFormat } from "../../model/common-format.ts";
import { tableOf } from "../../model/kinds.ts";
import { suits } from "../../model/report/format-number.ts";
import type { Column } from "../../model/table.ts";
import { findNode, isTyped, type Cell, type NodeId } from "../../model/workspace.ts";
import type { Change } from "../../sql/lineage/carried.ts";
import { foldName, sameName } from "../../sql/names.ts";
import { carriedColumns, type CarriedColumn } from "./carried-columns.ts";
import type { FollowedLook } from "./looks.ts";

type LooksOf = (id: NodeId) => Promise<FollowedLook[]>;

/** A column that another carries, with its look and where each part of that was set. */
interface Parent extends Column, FollowedLook {
  from: Required<NonNullable<FollowedLook["from"]>>;
  isTypedIn: boolean;
}

/** `own`, with each part that it lacks taken from the columns above. */
export async function withInherited(
  snapshot: Snapshot,
  cell: Cell,
  own: FollowedLook[],
  looksOf: LooksOf,
): Promise<FollowedLook[]> {
  const result = snapshot.analysis.outcomes[cell.id]?.result;
  const carried = result && (await carriedColumns(snapshot, cell, result));
  if (!carried) return own;
  const { columns } = result.table;
  const asked = new Map<NodeId, FollowedLook[]>();
  // A stale result may come from a node that is gone, or that by now reads this cell.
  const inputs = snapshot.analysis.graph.inputs.get(cell.id) ?? [];
  for (const { node } of [...carried.values()].flatMap((each) => each.inputs)) {
    if (!asked.has(node) && inputs.includes(node)) asked.set(node, await looksOf(node));
  }

  const looks = columns.map((column, at): FollowedLook => {
    const each = carried.get(column.name);
    const parents = each && parentsOf(snapshot, each, asked);
    if (!parents) return own[at];
    const label = own[at].label === undefined ? labelFrom(parents, column) : undefined;
    const format = own[at].format ? undefined : formatFrom(parents, each.changes, column);
    if (label === undefined && !format) return own[at];
    const from = { label: parents[0].from.label, format: parents.find((each) => each.format)?.from.format };
    return {
      ...own[at],
      ...(label !== undefined && { label }),
      ...(format && { format }),
      from: { ...(label !== undefined && { label: from.label }), ...(format && { format: from.format }) },
    };
  });
  return withoutSharedLabels(looks, columns);
}

function parentsOf(
  { analysis }: Snapshot,
  { inputs }: CarriedColumn,
  looks: ReadonlyMap<NodeId, FollowedLook[]>,
): Parent[] | undefined {
  const parents = inputs.flatMap(({ node: id, column }): Parent[] => {
    const node = findNode(analysis.workspace, id);
    const columns = (node && tableOf(node, analysis.outcomes)?.columns) ?? [];
    const at = columns.findIndex(({ name }) => sameName(name, column));
    const look = looks.get(id)?.[at];
    if (!node || !look) return [];
    const here = `${node.name}.${columns[at].name}`;
    return [
      {
        ...columns[at],
        ...look,
        isTypedIn: node.kind === "source" && isTyped(node),
        from: { label: here, format: here, ...look.from },
      },
    ];
  });
  return parents.length === inputs.length ? parents : undefined;
}

function labelFrom(parents: Parent[], column: Column): string | undefined {
  const [{ label }] = parents;
  return parents.every((parent) => parent.label === label && sameName(parent.name, column.name)) ? label : undefined;
}

function formatFrom(parents: Parent[], changes: ReadonlySet<Change>, { type }: Column): ValueFormat | undefined {
  // Rows typed under the name of a formatted column, as adjustments to a ledger are, are in that column's unit.
  const follows = ({ isTypedIn, format, name }: Parent): boolean =>
    isTypedIn && !format && parents.some((other) => other.format && sameName(other.name, name));
  const common = commonFormat(parents.filter((parent) => !follows(parent)).map(({ format }) => format));
  if (!common || !suits(common, type) || changes.has("constant")) return undefined;
  // Under 'mmm yyyy', a day that was added would not show.
  if (common.style === "date")
    return changes.size === 0 && parents.every((each) => each.type === type) ? common : undefined;
  const format = { ...common };
  // The average of whole numbers is seldom one.
  if (changes.has("averaged") && format.decimals === 0 && format.style !== "currency") delete format.decimals;
  if (changes.has("negated")) delete format.better;
  return format;
}

/** An inherited label gives way where another column has that heading. Its name may then be a third one's label. */
function withoutSharedLabels(looks: FollowedLook[], columns: readonly Column[]): FollowedLook[] {
  const headings = looks.map(({ label }, at) => foldName(label ?? columns[at].name));
  const isShared = ({ from }: FollowedLook, at: number): boolean =>
    from?.label !== undefined && headings.indexOf(headings[at]) !== headings.lastIndexOf(headings[at]);
  if (!looks.some(isShared)) return looks;
  const fewer = looks.map((look, at): FollowedLook => {
    if (!isShared(look, at)) return look;
    const { format, from } = look;
    return { ...(format && { format }), ...(from?.format !== undefined && { from: { format: from.format } }) };
  });
  return withoutSharedLabels(fewer, columns);
}
