import { dryRun, emptyTables } from "../../core/evaluate.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { statusOf } from "../../model/freshness/freshness.ts";
import { downstream, upstream } from "../../model/graph/graph.ts";
import { tableOf } from "../../model/kinds.ts";
import { Refusal } from "../../model/refusal.ts";
import { sameColumns, type Column, type TableInfo } from "../../model/table.ts";
import { listSome } from "../../model/wording.ts";
import { findByName, getNode, type Cell, type NodeId, type Source } from "../../model/workspace.ts";
import { parse } from "../../sql/grammar/parse.ts";
import type { InputColumn } from "../../sql/lineage/flow.ts";
import { foldName } from "../../sql/names.ts";
import { hasPivot, tokenize, type Span } from "../../sql/tokens.ts";
import { walk } from "../../sql/tree/walk.ts";
import { lineageOf } from "../lineage/column-lineage.ts";
import { columnUses, type ColumnUse } from "../lineage/column-uses.ts";

export interface ColumnInUse {
  column: string;
  /** The names of the cells that read it, then the checks, charts and reports: "the grain of orders". */
  cells: string[];
}

interface Working {
  cell: Cell;
  /** On stand-in tables. */
  binds: boolean;
  /** The input columns that its SQL names, where its lineage is known. */
  named: InputColumn[] | undefined;
}

interface Below {
  /** The cells below the source that work as things stand, each after its inputs. */
  cells: Working[];
  /** Every node's columns. */
  present: AssumedColumns;
  uses: ColumnUse[];
}

const MARK = "whence_marked_column";
/** Given to a column, this type shows where the column goes, since no other has its field. */
const MARKED_TYPE = `STRUCT(${MARK} VARCHAR)`;

async function whatIsBelow(snapshot: Snapshot, source: Source): Promise<Below> {
  const { analysis } = snapshot;
  const { graph, workspace, outcomes } = analysis;
  const present = new AssumedColumns(snapshot).with(source.id, source.table.columns);
  const below = downstream(graph, source.id);
  const needed = new Set([...below].flatMap((id) => [...upstream(graph, id)]));
  const cells: Working[] = [];
  for (const id of graph.order) {
    const node = getNode(workspace, id);
    if (node.kind !== "cell" || !needed.has(id) || graph.cycles.has(id)) continue;
    const columns = await present.describe(node);
    // A PIVOT takes its columns from rows, which stand-ins lack, so it can work and yet not bind on them.
    const pivots = hasPivot(node.sql);
    if (columns && (!pivots || !outcomes[id]?.result)) present.set(id, columns);
    const works = columns !== undefined || (pivots && statusOf(analysis, id).state !== "failed");
    if (!works || !below.has(id)) continue;
    const { named } = await lineageOf(snapshot, node);
    cells.push({ cell: node, binds: columns !== undefined, named });
  }
  return { cells, present, uses: columnUses(workspace).filter(({ table }) => below.has(table)) };
}

function markedNames(cell: Cell, marked: AssumedColumns): Set<string> {
  return new Set(marked.inputColumns(cell).flatMap(({ name, type }) => (type === MARKED_TYPE ? [foldName(name)] : [])));
}

/** The cautious answer, for a query that cannot be probed. */
function namesMarked(cell: Cell, marked: AssumedColumns): boolean {
  const names = markedNames(cell, marked);
  return tokenize(cell.sql).some(({ value }) => names.has(foldName(value)));
}

/** Whether a cell that binds without the marked column reads it all the same: its name then means something else. */
async function fallsThrough(cell: Cell, marked: AssumedColumns, bindsMarked: boolean): Promise<boolean> {
  const names = markedNames(cell, marked);
  const parsed = parse(cell.sql);
  if (!parsed.ok) return namesMarked(cell, marked);

  const mentions: Span[] = [];
  let joinsNaturally = false;
  walk(parsed.query, (node, ancestors) => {
    if (node.kind === "join" && node.isNatural) joinsNaturally = true;
    if (node.kind !== "column" || !names.has(foldName(node.parts[node.parts.length - 1].value))) return;
    // On its own in ORDER BY, a name means an alias first. Had there been none, the cell would not bind.
    if (ancestors.at(-1)?.kind !== "order-item" || ancestors.at(-3)?.kind !== "query") mentions.push(node);
  });
  const namesakes = marked.inputColumns(cell).filter(({ name }) => names.has(foldName(name)));
  if (joinsNaturally && namesakes.length > names.size) return true;
  if (!bindsMarked) return joinsNaturally || mentions.length > 0;
  for (const { start, end } of mentions) {
    const probe = `struct_extract(${cell.sql.slice(start, end)}, '${MARK}')`;
    const probed = `(CASE WHEN ${probe} IS NULL THEN ${cell.sql.slice(start, end)} END)`;
    if (await marked.describe(cell, cell.sql.slice(0, start) + probed + cell.sql.slice(end))) return true;
  }
  return false;
}

async function readersOf(lost: string[], source: Source, { cells, present, uses }: Below): Promise<string[]> {
  const { columns } = source.table;
  const isLost = ({ name }: Column): boolean => lost.includes(name);
  const kept = columns.filter((column) => !isLost(column));
  const retyped = columns.map((column) => (isLost(column) ? { ...column, type: MARKED_TYPE } : column));
  const [without, marked] = [present.with(source.id, kept), present.with(source.id, retyped)];
  const readers: string[] = [];
  for (const { cell, binds, named } of cells) {
    if (sameColumns(without.inputColumns(cell), present.inputColumns(cell))) continue;
    const byLineage = named?.some((input) => marked.typeOf(input) === MARKED_TYPE);
    if (byLineage || !binds) {
      if (byLineage ?? namesMarked(cell, marked)) readers.push(cell.name);
      continue;
    }
    // A cell can break without naming the column, as a UNION of stars does.
    const remaining = await without.describe(cell);
    const withMark = remaining && (await marked.describe(cell));
    if (!remaining || (!named && (await fallsThrough(cell, marked, withMark !== undefined)))) readers.push(cell.name);
    else if (withMark?.some(({ type }) => type === MARKED_TYPE)) {
      without.set(cell.id, remaining);
      marked.set(cell.id, withMark);
    }
  }
  return [...readers, ...new Set(uses.filter((use) => losesColumn(use, present, without)).map(({ label }) => label))];
}

function losesColumn({ table, columns }: ColumnUse, present: AssumedColumns, without: AssumedColumns): boolean {
  const [had, kept] = [present, without].map((each) => each.columnsOf(table)?.map(({ name }) => foldName(name)) ?? []);
  return columns.some((column) => had.includes(column) && !kept.includes(column));
}

/** Those of a source's columns that are read, directly or through `SELECT *`. A cell that is broken does not count. */
export async function columnsInUse(snapshot: Snapshot, source: Source, names: string[]): Promise<ColumnInUse[]> {
  if (names.length === 0) return [];
  const below = await whatIsBelow(snapshot, source);
  // Halving clears a long list of unused columns in a few dry runs.
  async function among(lost: string[]): Promise<ColumnInUse[]> {
    const readers = await readersOf(lost, source, below);
    if (readers.length === 0) return [];
    if (lost.length === 1) return [{ column: lost[0], cells: readers }];
    const half = lost.length >> 1;
    const found = [...(await among(lost.slice(0, half))), ...(await among(lost.slice(half)))];
    // A cell may need any one of several columns, as COLUMNS('q[1-4]') does.
    return found.length > 0 ? found : lost.map((column) => ({ column, cells: readers }));
  }
  return among(names);
}

/** Cells, checks or reports read columns that a change would take from their source. */
export class MissingColumns extends Refusal {
  readonly missing: ColumnInUse[];
  /** The headers of the new file that no column of the source has taken, to which a missing one can be mapped. */
  readonly candidates: string[];

  constructor(lead: string, missing: ColumnInUse[], wayOut: string, candidates: string[] = []) {
    const each = missing.map(
      ({ column, cells }) => `no column ${column}, which ${listSome(cells)} ${cells.length === 1 ? "reads" : "read"}`,
    );
    super("missing-column", `${lead} ${each.join(", and ")}. ${wayOut}`);
    this.missing = missing;
    this.candidates = candidates;
  }
}

export function columnsLost({ table }: Source, next: TableInfo): string[] {
  const kept = new Set(next.columns.map(({ name }) => foldName(name)));
  return table.columns.map(({ name }) => name).filter((name) => !kept.has(foldName(name)));
}

/** Refuses where anything reads a column that `next` lacks. */
export async function checkReaders(snapshot: Snapshot, source: Source, next: TableInfo): Promise<void> {
  const missing = await columnsInUse(snapshot, source, columnsLost(source, next));
  if (missing.length === 0) return;
  throw new MissingColumns(`${source.name} would have`, missing, "Keep the column, or first change what reads it.");
}

/** The columns that nodes would have, worked out on empty stand-in tables. */
class AssumedColumns {
  readonly #snapshot: Snapshot;
  readonly #base: AssumedColumns | undefined;
  readonly #columns = new Map<NodeId, readonly Column[]>();

  /** Nodes whose columns are not set are as in `base`, or else as they were last built. */
  constructor(snapshot: Snapshot, base?: AssumedColumns) {
    this.#snapshot = snapshot;
    this.#base = base;
  }

  /** The same, but that one node has other columns. */
  with(id: NodeId, columns: readonly Column[]): AssumedColumns {
    const varied = new AssumedColumns(this.#snapshot, this);
    varied.set(id, columns);
    return varied;
  }

  set(id: NodeId, columns: readonly Column[]): void {
    this.#columns.set(id, columns);
  }

  columnsOf(id: NodeId): readonly Column[] | undefined {
    const { workspace, outcomes } = this.#snapshot.analysis;
    return this.#columns.get(id) ?? this.#base?.columnsOf(id) ?? tableOf(getNode(workspace, id), outcomes)?.columns;
  }

  typeOf({ table, column }: InputColumn): string | undefined {
    const node = findByName(this.#snapshot.analysis.workspace, table);
    return node && this.columnsOf(node.id)?.find(({ name }) => name === column)?.type;
  }

  inputColumns(cell: Cell): Column[] {
    return (this.#snapshot.analysis.graph.inputs.get(cell.id) ?? []).flatMap((id) => this.columnsOf(id) ?? []);
  }

  /** The columns that `sql` gives on the cell's inputs, or undefined where it does not bind. */
  async describe(cell: Cell, sql = cell.sql): Promise<Column[] | undefined> {
    const tables = emptyTables(({ id }) => this.columnsOf(id));
    const binding = await dryRun(this.#snapshot, { query: sql === cell.sql ? cell : { ...cell, sql }, tables });
    return binding?.ok ? binding.columns : undefined;
  }
}
