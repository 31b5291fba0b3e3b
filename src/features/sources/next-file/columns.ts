import type { Snapshot } from "../../../core/snapshot.ts";
import { RENAMED } from "../../../files/plan/renamed.ts";
import type { FileToRead, Reading, SourcePlan } from "../../../files/reading.ts";
import { knownHeaders } from "../../../files/reshape/reshape.ts";
import { headerKey } from "../../../files/table/region.ts";
import { openQuestions } from "../../../model/question.ts";
import type { SourceFile } from "../../../model/recipe.ts";
import { Refusal } from "../../../model/refusal.ts";
import type { Source } from "../../../model/workspace.ts";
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
