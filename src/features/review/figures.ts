import { readPage } from "../../core/rows.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { inNamesOf } from "../../model/edits/differences.ts";
import { statusOf } from "../../model/freshness/freshness.ts";
import { ownText } from "../../model/kinds.ts";
import { formatValue } from "../../model/report/format-number.ts";
import { parseReport } from "../../model/report/syntax.ts";
import type { Page } from "../../model/table.ts";
import { counted, listSome } from "../../model/wording.ts";
import {
  findByName,
  findNode,
  nodesOfKind,
  type Cell,
  type NodeId,
  type Report,
  type Workspace,
} from "../../model/workspace.ts";
import { showEmbed } from "../report/embeds/show-embed.ts";

const MOST_ROWS = 1000;
const MOST_VALUES = 5;

/** A result, a value of one, or a report's figure. A side is absent where it has no fresh result. */
export interface Figure {
  owner: string;
  what: string;
  before?: string;
  after?: string;
  /** Only where that has been seen. */
  isSame?: boolean;
}

const isFresh = ({ analysis }: Snapshot, id: NodeId): boolean => statusOf(analysis, id).state === "fresh";

/** What the changes reach in `workspace`, the reports first, as two snapshots have it. It runs no cell that is stale. */
export async function figuresOf(
  workspace: Workspace,
  reach: ReadonlySet<NodeId>,
  sides: [before: Snapshot, after: Snapshot],
  signal: AbortSignal,
): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const report of nodesOfKind(workspace, "report")) {
    const parts = new Map(parseReport(report.text).map((part) => [part.source, part]));
    for (const { source, embed, mentions } of parts.values()) {
      signal.throwIfAborted();
      const ids = mentions.flatMap(({ name }) => findByName(workspace, name)?.id ?? []);
      if ((embed?.kind !== "value" && embed?.kind !== "parameter") || !ids.some((id) => reach.has(id))) continue;
      const [before, after] = await Promise.all(
        sides.map((side) => shownIn(side, { ...report, text: source }, ids, workspace)),
      );
      const what = source.replace(/^\{\{\s*|\s*(\|[^|']*)?\}\}$/g, "");
      figures.push({ owner: report.name, what, before, after, isSame: before !== undefined && before === after });
    }
  }
  for (const cell of nodesOfKind(workspace, "cell").filter(({ id }) => reach.has(id))) {
    signal.throwIfAborted();
    const [before, after] = await Promise.all(sides.map((side) => rowsIn(side, cell)));
    figures.push(...movedValues(before, after).map((figure) => ({ ...figure, owner: cell.name })));
  }
  return figures;
}

async function shownIn(side: Snapshot, report: Report, ids: NodeId[], names: Workspace): Promise<string | undefined> {
  if (!ids.every((id) => isFresh(side, id))) return undefined;
  const renamed = inNamesOf(report, names, side.workspace);
  const embed = parseReport((renamed.kind !== "note" && ownText(renamed)) || "").at(0)?.embed;
  if (embed?.kind !== "value" && embed?.kind !== "parameter") return undefined;
  const shown = await showEmbed(side, embed).catch(() => undefined);
  return shown && "text" in shown ? shown.text : undefined;
}

async function rowsIn(side: Snapshot, { id }: Cell): Promise<Page | undefined> {
  if (findNode(side.workspace, id)?.kind !== "cell" || !isFresh(side, id)) return undefined;
  return readPage(side, id, 0, MOST_ROWS).catch(() => undefined);
}

/** Values are set side by side only where it is plain which rows belong together. */
function movedValues(before: Page | undefined, after: Page | undefined): Omit<Figure, "owner">[] {
  const [was, is] = [before, after].map((page) => page && counted(page.rowCount, "row"));
  const counts = { what: "rows", before: was, after: is };
  if (!before || !after || was !== is) return [counts];
  const [earlierNames, names] = [before, after].map(({ columns }) => columns.map(({ name }) => name));
  if (earlierNames.join() !== names.join()) {
    const added = names.filter((name) => !earlierNames.includes(name));
    if (earlierNames.join() !== names.filter((name) => !added.includes(name)).join())
      return [{ ...counts, after: `${is}, other columns` }];
    // A pivot gains a month, and a late row may have moved one that was closed.
    const isOld = (_: unknown, at: number): boolean => !added.includes(names[at]);
    const old = { ...after, columns: after.columns.filter(isOld), rows: after.rows.map((row) => row.filter(isOld)) };
    const gained = {
      what: "columns",
      before: String(earlierNames.length),
      after: `${names.length}, with ${listSome(added)}`,
    };
    return [gained, ...movedValues(before, old).filter(({ isSame }) => !isSame)];
  }
  if (after.rowCount > MOST_ROWS) return [{ ...counts, after: `${is}, too many to compare here` }];
  const [had, has] = [before, after].map(({ rows }) =>
    rows
      .map((row) => JSON.stringify(row))
      .sort()
      .join(),
  );
  if (had === has) return [{ ...counts, isSame: true }];

  const isSingle = after.rowCount === 1;
  const earlier = new Map(before.rows.map((row) => [row[0], row]));
  const keys = new Set(after.rows.map(([key]) => key));
  const isKeyed = keys.size === after.rowCount && [...keys].every((key) => earlier.has(key));
  if (!isSingle && !isKeyed) return [{ ...counts, after: `${is}, other values` }];
  const moved = after.rows.flatMap((row) =>
    after.columns.flatMap(({ name, type }, at) => {
      const old = (earlier.get(row[0]) ?? before.rows[0])[at];
      if (old === row[at]) return [];
      const values = {
        before: formatValue(old, before.columns[at].type, undefined),
        after: formatValue(row[at], type, undefined),
      };
      return { what: isSingle ? name : `${name} of ${row[0] ?? "(empty)"}`, ...values };
    }),
  );
  const rest = moved.length - MOST_VALUES;
  return [
    ...moved.slice(0, MOST_VALUES),
    ...(rest > 0 ? [{ what: counted(rest, "more value"), before: "…", after: "…" }] : []),
  ];
}
