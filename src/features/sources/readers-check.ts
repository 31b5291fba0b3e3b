import type { Snapshot } from "../../core/snapshot.ts";
import { Refusal } from "../../model/refusal.ts";
import type { TableInfo } from "../../model/table.ts";
import { listSome } from "../../model/wording.ts";
import type { Source } from "../../model/workspace.ts";
import { foldName } from "../../sql/names.ts";
import { columnsInUse, type ColumnInUse } from "./column-readers.ts";

export type { ColumnInUse };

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
