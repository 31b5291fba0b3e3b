import { driftBetween, driftNotices } from "../../files/drift.ts";
import type { FileToRead, Snapshot, SourcePlan } from "../../files/reading.ts";
import { newRecipe, type Recipe, type SourceFile } from "../../model/recipe.ts";
import { Refusal } from "../../model/refusal.ts";
import { asKind, getNode, isWaiting, type NodeId, type Source } from "../../model/workspace.ts";
import { checkSource } from "../checks/run-checks.ts";
import type { Session } from "../session.ts";
import { columnsInUse } from "./column-readers.ts";
import { checkEarlierFiles, checkEarlierValues } from "./earlier-rows.ts";
import { importedOf, loadPlanned, type Imported } from "./load.ts";
import { fileToRead, importing, storedFiles } from "./reader.ts";
import { columnsLost, MissingColumns } from "./readers-check.ts";
import { tidyName } from "./source-name.ts";

export interface NextFileOptions {
  /** For a column of the source, by name, the header that it has in this file. The recipe keeps it. */
  mappings?: ReadonlyMap<string, string>;
}

/** The present files that stay before the new one, and after it. */
export type Placement = (files: SourceFile[]) => { before: SourceFile[]; after: SourceFile[] };

/** The recipe's sheet or, since a sheet is often named for its month, the only one on show. */
function sheetFor({ name, recipe, files }: Source, fileName: string, { sheets }: Snapshot): string | null {
  if (!sheets) return null;
  const visible = sheets.filter(({ hidden }) => !hidden);
  const sheet =
    sheets.find((each) => each.name.trim().toLowerCase() === recipe.sheet?.trim().toLowerCase()) ??
    (visible.length === 1 ? visible[0] : undefined) ??
    (files.length === 0 ? visible.find((each) => tidyName(each.name) === tidyName(name)) : undefined);
  if (sheet) return sheet.name;
  const cause =
    recipe.sheet === null
      ? `has several sheets, and ${name} reads ${files.length > 0 ? "a file with none" : "only one"}`
      : `has no sheet named ${recipe.sheet}, which ${name} reads`;
  const names = sheets.map((each) => each.name).join(", ");
  throw new Refusal(
    "unknown-sheet",
    `${fileName} ${cause}. Its sheets are ${names}. Rename the right one, or save it as a file of its own.`,
  );
}

function withMappings(recipe: Recipe, mappings: NextFileOptions["mappings"]): Recipe {
  const columns = recipe.columns.map((column) => {
    const header = mappings?.get(column.name);
    return header ? { ...column, aliases: [...new Set([...(column.aliases ?? []), header])] } : column;
  });
  return { ...recipe, columns };
}

/** A column that only the new file lacks would be NULL in its rows, and drop out of every sum unseen. */
async function checkColumns(session: Session, source: Source, plan: SourcePlan, place: number): Promise<void> {
  const file = plan.files[place];
  const known = new Set(source.recipe.columns.map(({ name }) => name));
  // One file among several need only have what the file that it replaces had.
  const replaced = plan.files.length === source.files.length ? source.files[place] : undefined;
  const owed = new Set(
    source.recipe.columns.flatMap(({ name }, at) => (replaced?.columns?.[at] === null ? [] : [name])),
  );
  const lacking = plan.recipe.columns.filter(({ name }, at) => owed.has(name) && !file.columns?.[at]);
  const lost = [...columnsLost(source, plan.table), ...lacking.map(({ name }) => name)];
  const missing = await columnsInUse(session, source, lost);
  if (missing.length > 0) {
    const candidates = plan.recipe.columns.flatMap(({ name, header }) => (header && !known.has(name) ? [header] : []));
    const wayOut = candidates.length > 0 ? "Pick the column that replaces it" : "Export the file again with it";
    throw new MissingColumns(`${file.name} has`, missing, `${wayOut}, or keep ${source.name} as it is.`, candidates);
  }
  if (plan.files.length > 1 && lost.length >= owed.size) {
    const cause = `${file.name} has none of the columns of ${source.name}`;
    throw new Refusal("no-shared-columns", `${cause}. Add it as a source of its own.`);
  }
}

/** Reads a file by a source's saved recipe, and changes the source only if every check passes. */
export function takeNextFile(
  session: Session,
  id: NodeId,
  file: File,
  placement: Placement,
  { mappings }: NextFileOptions,
): Promise<Imported> {
  const present = (): Source => asKind(getNode(session.workspace, id), "source");
  return importing(session, file, async (job, snapshot) => {
    const source = present();
    const { before, after } = placement(source.files);
    const kept = [...before, ...after];
    const twin = source.files.find(({ sha256, trimmedFrom }) => [sha256, trimmedFrom].includes(snapshot.sha256));
    if (twin && kept.includes(twin)) {
      const alias = twin.name === file.name ? "" : `, as ${twin.name}`;
      const cause = `${file.name} is already in ${source.name}${alias}, and its rows would count twice`;
      throw new Refusal("already-appended", `${cause}. Check that you picked the new file.`);
    }

    const sheet = sheetFor(source, file.name, snapshot);
    const inheritedRange = twin ? twin.inheritedRange : source.recipe.overrides.range;
    const arrival: FileToRead = { ...fileToRead(session, file, snapshot, sheet), inheritedRange };
    const files = [...(await storedFiles(session, before)), arrival, ...(await storedFiles(session, after))];
    // A source whose files were lost still has its recipe.
    const isFirst = isWaiting(source) && source.recipe.columns.length === 0;
    const recipe = isFirst ? newRecipe(sheet) : { ...withMappings(source.recipe, mappings), sheet };
    const plan = await job.reading.plan(files, recipe);
    if (!isFirst) await checkColumns(session, source, plan, before.length);
    if (kept.length > 0) checkEarlierFiles(source, plan, file.name);
    await loadPlanned(session, job, plan.table);
    if (!isWaiting(source) && before.length === source.files.length)
      await checkEarlierValues(session, source, plan, file.name, job.signal);

    const arrived = plan.files[before.length];
    if (!isFirst) arrived.drift = driftBetween(source.recipe, plan.recipe);
    plan.notices.unshift(...driftNotices(arrived, plan.recipe.columns, before.length > 0));
    job.signal.throwIfAborted();
    session.edit({ kind: "replace", node: { ...source, ...plan } }, new Map([[snapshot.sha256, snapshot.blob]]));
    const imported = importedOf(present());
    await checkSource(session, id, job);
    return imported;
  });
}
