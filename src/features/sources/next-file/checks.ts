import { storedTables } from "../../../core/evaluate.ts";
import { dropIfDamaged } from "../../../core/open-cache.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { differsSql } from "../../../engine/row-equality.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { RENAMED } from "../../../files/plan/renamed.ts";
import type { FileToRead, Reading, SourcePlan } from "../../../files/reading.ts";
import { knownHeaders } from "../../../files/reshape/reshape.ts";
import { headerKey } from "../../../files/table/region.ts";
import { familyOf, TEXT } from "../../../files/typing/column/column-type.ts";
import { fileLabels } from "../../../model/file-names.ts";
import { openQuestions } from "../../../model/question.ts";
import type { SourceFile } from "../../../model/recipe.ts";
import { Refusal } from "../../../model/refusal.ts";
import { valuesLabel } from "../../../model/type-words.ts";
import { counted } from "../../../model/wording.ts";
import { isInDoubt, type Source } from "../../../model/workspace.ts";
import { columnsInUse, columnsLost, MissingColumns } from "../column-readers.ts";

/** A later file: one entry for each sheet that is read, and the source's files that it replaces. */
export interface NextFile {
  entries: FileToRead[];
  replaced: SourceFile[];
}

/** A column that only the new file lacks would be NULL in its rows, and drop out of every sum unseen. */
export async function checkColumns(
  snapshot: Snapshot,
  reading: Reading,
  source: Source,
  plan: SourcePlan,
  { entries, replaced }: NextFile,
): Promise<void> {
  const [{ name: fileName, sha256 }] = entries;
  const arrived = plan.files.filter((file) => file.sha256 === sha256);
  // One file among several need only have what the file that it replaces had.
  const isOwed = (at: number): boolean =>
    replaced.length === 0 || replaced.some(({ columns }) => columns?.[at] !== null);
  const owed = new Set(source.recipe.columns.filter((_, at) => isOwed(at)).map(({ name }) => name));
  const lacking = plan.recipe.columns.filter(
    ({ name }, at) => owed.has(name) && !arrived.some(({ columns }) => columns?.[at]),
  );
  const lost = [...columnsLost(source, plan.table), ...lacking.map(({ name }) => name)];
  const perhapsRenamed = openQuestions(plan).flatMap(({ id, column }) =>
    id.startsWith(`${RENAMED}:`) && !source.questions.some((known) => known.id === id) ? (column ?? []) : [],
  );
  const inOrder = source.table.columns
    .map(({ name }) => name)
    .filter((name) => [...lost, ...perhapsRenamed].includes(name));
  const missing = await columnsInUse(snapshot, source, inOrder);
  if (missing.length > 0) {
    const known = knownHeaders(source.recipe);
    const headers = new Set<string>();
    for (const entry of entries)
      for (const header of (await reading.headers(entry, source.recipe)) ?? []) headers.add(header);
    const candidates = [...headers].filter((header) => header && !known.has(headerKey(header)));
    const wayOut = candidates.length > 0 ? "Pick the column that replaces it" : "Export the file again with it";
    throw new MissingColumns(`${fileName} has`, missing, `${wayOut}, or keep ${source.name} as it is.`, candidates);
  }
  if (plan.files.length > arrived.length && lost.length >= owed.size) {
    const cause = `${fileName} has none of the columns of ${source.name}`;
    throw new Refusal("no-shared-columns", `${cause}. Add it as a source of its own.`);
  }
}

const CODE = "changes-earlier-rows";
const WHY_TEXT = /^(mixed-values|mixed-currencies|too-many-digits|ambiguous-\w+)$/;

/** Which of its rows are loaded rests on the other files, by the person's answer. */
export function sharesRows({ account }: SourceFile): boolean {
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
      `${fileName} would turn ${name} from ${valuesLabel(type)} into text, in the rows that ${source.name} has already. ${why ?? `Its values there are not all of that type.`} Mend the file, or first choose the column's type in the import settings.`,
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
  const compare = (): Promise<void> => compareValues(snapshot, source, plan, fileName, signal);
  await compare().catch(async (error: unknown) => {
    if (!(await dropIfDamaged(snapshot, source.table, error))) throw error;
    // The present rows now come from the original files.
    await compare();
  });
}

async function compareValues(
  snapshot: Snapshot,
  source: Source,
  plan: SourcePlan,
  fileName: string,
  signal: AbortSignal,
): Promise<void> {
  const before = await storedTables(snapshot, signal)(source);
  const after = await storedTables(snapshot, signal)({ ...source, ...plan });
  // Text that a later file settles the type of is reported, and has no value to compare.
  const names = before.columns
    .filter(({ name, type }) => after.columns.some((now) => now.name === name && familyOf(now.type) === familyOf(type)))
    .map(({ name }) => name);
  if (names.length === 0) return;
  const pairs = names.map((name) => {
    const [was, is] = [before, after].map(({ columns }) => columns.findIndex((column) => column.name === name));
    const [a, b] = [`a.${columnAt(was)}`, `b.${columnAt(is)}`];
    return { a, b, differs: differsSql(a, before.columns[was].type, b, after.columns[is].type) };
  });
  const firstOf = (pick: (pair: (typeof pairs)[number], index: number) => string): string =>
    `CASE ${pairs.map((pair, index) => `WHEN ${pair.differs} THEN ${pick(pair, index)}`).join(" ")} END`;
  const [found] = await snapshot.engine.query(
    `SELECT ${firstOf((_, index) => String(index))} AS changed, o.file, o.file_row,
       ${firstOf(({ a }) => `${a}::VARCHAR`)}, ${firstOf(({ b }) => `${b}::VARCHAR`)}
     FROM ${before.table.data} a POSITIONAL JOIN ${before.table.origins} o POSITIONAL JOIN ${after.table.data} b
     WHERE o.file IS NOT NULL AND changed IS NOT NULL LIMIT 1`,
    signal,
  );
  if (!found) return;
  const [index, file, row, was, is] = found;
  const place = `${names[Number(index)]} in row ${row} of ${fileLabels(source.files)[Number(file)]}`;
  throw new Refusal(
    CODE,
    `With ${fileName}, ${place} would read ${is ?? "NULL"} in place of ${was ?? "NULL"}. First choose how the column is written in the import settings.`,
  );
}
