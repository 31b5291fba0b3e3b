import { openTable } from "../../../core/open-table.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { Engine } from "../../../engine/engine.ts";
import { differsSql } from "../../../engine/row-equality.ts";
import type { ScopeTable } from "../../../engine/scope.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import type { SourcePlan } from "../../../files/reading.ts";
import { familyOf, TEXT } from "../../../files/typing/column/column-type.ts";
import { fileLabels } from "../../../model/file-names.ts";
import type { SourceFile } from "../../../model/recipe.ts";
import { Refusal } from "../../../model/refusal.ts";
import { counted } from "../../../model/wording.ts";
import { isInDoubt, type Source } from "../../../model/workspace.ts";

const CODE = "changes-earlier-rows";
const WHY_TEXT = /^(mixed-values|mixed-currencies|too-many-digits|ambiguous-\w+)$/;

/** Which of its rows are loaded rests on the other files, by the person's answer. */
function sharesRows({ account }: SourceFile): boolean {
  return account?.leftOut.some(({ reason }) => reason === "repeated") === true;
}

/** Refuses a plan in which the files that the source keeps lose rows, or a column of theirs loses its type. */
export function checkEarlierFiles(source: Source, plan: SourcePlan, fileName: string): void {
  for (const kept of plan.files) {
    const before = source.files.find(({ sha256, sheet }) => sha256 === kept.sha256 && sheet === kept.sheet);
    if (!before || before.rowCount === kept.rowCount || [before, kept].some(sharesRows)) continue;
    const change = `${kept.name} would give ${counted(kept.rowCount, "row")} in place of ${before.rowCount}`;
    throw new Refusal(CODE, `With ${fileName}, ${change}. Add ${fileName} as a source of its own.`);
  }
  for (const { name, type } of source.recipe.columns) {
    if (type === TEXT || plan.recipe.columns.find((column) => column.name === name)?.type !== TEXT) continue;
    const why = plan.notices.find(({ code, column }) => column === name && WHY_TEXT.test(code))?.message;
    throw new Refusal(
      CODE,
      `${fileName} would turn ${name} from ${type} into text, in the rows that ${source.name} has already. ${why ?? `Its values there are not all of that type.`} Mend the file, or first choose the column's type in the import settings.`,
    );
  }
}

/** Refuses a loaded plan whose first rows are not the source's present ones, value for value. */
export async function checkEarlierValues(
  snapshot: Snapshot,
  source: Source,
  plan: SourcePlan,
  fileName: string,
  signal: AbortSignal,
): Promise<void> {
  // While a question is open, the present values are only one way of reading the files.
  if (isInDoubt(source)) return;
  const before = { table: await openTable(snapshot, source, signal), columns: source.table.columns };
  const after = {
    table: await openTable(snapshot, { ...source, ...plan }, signal),
    columns: plan.table.columns,
  };
  // Text that a later file settles the type of is reported, and has no value to compare.
  const names = before.columns
    .filter(({ name, type }) => after.columns.some((now) => now.name === name && familyOf(now.type) === familyOf(type)))
    .map(({ name }) => name);
  const changed = await firstChangedValue(snapshot.engine, before, after, names, signal);
  if (!changed) return;
  const place = `${changed.column} in row ${changed.row} of ${fileLabels(source.files)[changed.file]}`;
  throw new Refusal(
    CODE,
    `With ${fileName}, ${place} would read ${changed.is ?? "NULL"} in place of ${changed.was ?? "NULL"}. First choose how the column is written in the import settings.`,
  );
}

export interface ChangedValue {
  column: string;
  /** The file's place in the source, from 0, and its own row number. */
  file: number;
  row: number;
  was: string | null;
  is: string | null;
}

/** The first value of the named columns in `before` that the row in the same place of `after` does not have. */
async function firstChangedValue(
  engine: Engine,
  before: ScopeTable,
  after: ScopeTable,
  names: string[],
  signal?: AbortSignal,
): Promise<ChangedValue | undefined> {
  if (names.length === 0) return undefined;
  const pairs = names.map((name) => {
    const [was, is] = [before, after].map(({ columns }) => columns.findIndex((column) => column.name === name));
    const [a, b] = [`a.${columnAt(was)}`, `b.${columnAt(is)}`];
    return { a, b, differs: differsSql(a, before.columns[was].type, b, after.columns[is].type) };
  });
  const firstOf = (pick: (pair: (typeof pairs)[number], index: number) => string): string =>
    `CASE ${pairs.map((pair, index) => `WHEN ${pair.differs} THEN ${pick(pair, index)}`).join(" ")} END`;
  const [found] = await engine.query(
    `SELECT ${firstOf((_, index) => String(index))} AS changed, o.file, o.file_row,
       ${firstOf(({ a }) => `${a}::VARCHAR`)}, ${firstOf(({ b }) => `${b}::VARCHAR`)}
     FROM ${before.table.data} a POSITIONAL JOIN ${before.table.origins} o POSITIONAL JOIN ${after.table.data} b
     WHERE o.file IS NOT NULL AND changed IS NOT NULL LIMIT 1`,
    signal,
  );
  if (!found) return undefined;
  const [index, file, row, was, is] = found;
  return { column: names[Number(index)], file: Number(file), row: Number(row), was, is };
}
