import { storedFiles, type ReadingJob } from "../../../core/reading-job.ts";
import { checkSource } from "../../../core/run/run-checks.ts";
import type { Session } from "../../../core/session/session.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { importedOf, loadPlanned, type Imported } from "../../../core/source-table.ts";
import { driftBetween, driftNotices, NO_ROWS } from "../../../files/plan/drift.ts";
import type { FileCopy, FileToRead, Reading, SourcePlan } from "../../../files/reading.ts";
import { usualEncoding } from "../../../model/encodings.ts";
import { isWaiting } from "../../../model/origins.ts";
import { openQuestions } from "../../../model/question.ts";
import { newRecipe, type Recipe, type SourceFile } from "../../../model/recipe.ts";
import { Refusal } from "../../../model/refusal.ts";
import { listSome } from "../../../model/wording.ts";
import { asFileSource, getNode, type NodeId, type Source } from "../../../model/workspace.ts";
import { planAsDeclared } from "../declared-types.ts";
import { fileToRead, importing } from "../importing.ts";
import { loadAddition, planAddition, type Addition } from "./addition.ts";
import { checkColumns, checkEarlierFiles, checkEarlierValues, type NextFile } from "./checks.ts";
import { nextSheets } from "./sheets.ts";

export interface NextFileOptions {
  /** For a column of the source, by name, the header that it has in this file. The recipe keeps it. */
  mappings?: ReadonlyMap<string, string>;
  /** The sheet to read, where the person has picked it. */
  sheets?: ReadonlyMap<File, string>;
}

/** The source's files that a new one takes the place of. With none, it follows them all. */
export type FilePlacement = (files: SourceFile[], file: File) => SourceFile[];

function withMappings(recipe: Recipe, mappings: NextFileOptions["mappings"]): Recipe {
  const columns = recipe.columns.map((column) => {
    const header = mappings?.get(column.name);
    return header ? { ...column, aliases: [...new Set([...(column.aliases ?? []), header])] } : column;
  });
  return { ...recipe, columns };
}

export function twinOf({ files }: Source, { sha256: hash }: { sha256: string }): SourceFile | undefined {
  return files.find(({ sha256, trimmedFrom }) => [sha256, trimmedFrom].includes(hash));
}

export async function arrivalOf(
  snapshot: Snapshot,
  reading: Reading,
  source: Source,
  { file, copy, replaced, picked }: { file: File; copy: FileCopy; replaced: SourceFile[]; picked?: string },
): Promise<NextFile> {
  const twin = twinOf(source, copy);
  if (twin && !replaced.includes(twin)) {
    const alias = twin.name === file.name ? "" : `, as ${twin.name}`;
    const cause = `${file.name} is already in ${source.name}${alias}, and its rows would count twice`;
    throw new Refusal("already-appended", `${cause}. Check that you picked the new file.`);
  }
  const toRead: FileToRead = {
    ...fileToRead(snapshot, file, copy, null),
    inheritedRange: twin ? twin.inheritedRange : source.recipe.overrides.range,
    usualEncoding: usualEncoding(source.files),
  };
  const { sheets } = copy;
  // The same bytes again, as for a file that was lost, are read as was chosen for them.
  const entryOf = (sheet: string | null): FileToRead => {
    const same = replaced.find((each) => each.sha256 === twin?.sha256 && each.sheet === sheet);
    return { ...toRead, sheet, range: same?.range, chosenRows: same?.chosenRows, answers: same?.answers };
  };
  if (!sheets) return { entries: [entryOf(null)], replaced };
  const { read, drift } = await nextSheets(snapshot, reading, source, { file, toRead, sheets, replaced, picked });
  return { entries: read.map((sheet, index) => ({ ...entryOf(sheet), ...(index === 0 && { drift }) })), replaced };
}

/** The source's files as they will be: each arrival stands where the first that it replaces stood. */
export async function lineUp(snapshot: Snapshot, { files }: Source, arrivals: NextFile[]): Promise<FileToRead[]> {
  const lined = await Promise.all(
    files.map((file) => {
      const takers = arrivals.filter(({ replaced }) => replaced.includes(file));
      if (takers.length === 0) return storedFiles(snapshot, [file]);
      return takers.flatMap(({ entries, replaced }) => (replaced[0] === file ? entries : []));
    }),
  );
  return [...lined.flat(), ...arrivals.flatMap(({ entries, replaced }) => (replaced.length === 0 ? entries : []))];
}

async function planFirst(reading: Reading, source: Source, files: FileToRead[]): Promise<SourcePlan> {
  const { plan, remarks } = await planAsDeclared(reading, files, newRecipe(files[0].sheet), source.table.columns);
  const notices = remarks.map((message) => ({ code: "type-not-as-declared", message }));
  return { ...plan, notices: [...notices, ...plan.notices] };
}

async function planNext(
  snapshot: Snapshot,
  job: ReadingJob,
  source: Source,
  arrivals: NextFile[],
  files: FileToRead[],
  mappings: NextFileOptions["mappings"],
): Promise<{ plan: SourcePlan; addition?: Addition }> {
  const { reading } = job;
  const [first] = arrivals[0].entries;
  const recipe = { ...withMappings(source.recipe, mappings), sheet: arrivals[arrivals.length - 1].entries[0].sheet };
  const isAppend = arrivals.every(({ replaced }) => replaced.length === 0);
  const found = isAppend ? await planAddition(snapshot, job, source, files, recipe) : undefined;
  // A question's choices each show their effect on the whole table, which takes all its files.
  const addition = found && openQuestions(found.plan).length === 0 ? found : undefined;
  let plan = addition?.plan ?? (await reading.plan(files, recipe));
  const wasEmptied = openQuestions(source).some(({ id }) => id === NO_ROWS);
  const emptied = arrivals.filter(
    ({ entries, replaced }) =>
      entries.every((entry) => plan.files[files.indexOf(entry)].rowCount === 0) &&
      replaced.some(({ rowCount }) => rowCount > 0 || wasEmptied),
  );
  for (const [entry] of emptied.map(({ entries }) => entries))
    entry.drift = [...(entry.drift ?? []), { code: "rows-gone" }];
  if (emptied.length > 0) plan = await reading.plan(files, recipe);

  for (const arrival of arrivals) await checkColumns(snapshot, reading, source, plan, arrival);
  const place = files.indexOf(first);
  const withDrift = (drift: SourceFile["drift"]): SourceFile[] =>
    plan.files.with(place, { ...plan.files[place], drift });
  const drift = driftBetween(source.recipe, plan.recipe);
  const notices = [...driftNotices(withDrift(drift), place, plan.recipe.columns), ...plan.notices];
  return { plan: { ...plan, files: withDrift([...drift, ...(first.drift ?? [])]), notices }, addition };
}

/** Reads files by a source's saved recipe, and changes the source only if every check passes. */
export async function takeNextFiles(
  session: Session,
  id: NodeId,
  next: File[],
  placement: FilePlacement,
  { mappings, sheets }: NextFileOptions = {},
): Promise<Imported> {
  const present = (): Source => asFileSource(getNode(session.workspace, id));
  session.assertWritable();
  return importing(session.snapshot, next[0], async (job, first) => {
    const { reading } = job;
    const source = present();
    const arrivals: NextFile[] = [];
    for (const file of next) {
      const copy = file === next[0] ? first : await reading.copy(file, file.name);
      const replaced = placement(source.files, file);
      arrivals.push(
        await arrivalOf(session.snapshot, reading, source, { file, copy, replaced, picked: sheets?.get(file) }),
      );
    }
    const files = await lineUp(session.snapshot, source, arrivals);
    // A source whose files were lost still has its recipe.
    const isFirst = isWaiting(source) && source.recipe.columns.length === 0;
    const { plan, addition } = isFirst
      ? { plan: await planFirst(reading, source, files) }
      : await planNext(session.snapshot, job, source, arrivals, files, mappings);

    const kept = source.files.filter((file) => !arrivals.some(({ replaced }) => replaced.includes(file)));
    const names = listSome(
      next.map(({ name }) => name),
      3,
    );
    if (kept.length > 0) checkEarlierFiles({ ...source, files: kept }, plan, names);
    if (addition) await loadAddition(session.snapshot, addition, job.signal);
    else {
      await loadPlanned(session.snapshot, job, plan.table);
      const isAllKept = source.files.every(({ rowCount }, at) => kept[at] && plan.files[at].rowCount === rowCount);
      if (!isWaiting(source) && isAllKept) await checkEarlierValues(session.snapshot, source, plan, names, job.signal);
    }

    job.signal.throwIfAborted();
    const blobs = new Map(arrivals.map(({ entries: [{ sha256, blob }] }) => [sha256, blob]));
    session.edit({ kind: "replace", node: { ...source, ...plan } }, blobs);
    const imported = importedOf(present());
    await checkSource(session, id, job);
    return imported;
  });
}

export interface ReplaceOptions extends NextFileOptions {
  /** The SHA-256 of the one file to replace, where the others are to stay. */
  only?: string;
}

/** The SHA-256 of the source's file of that name. */
export function hashOfFile({ name: source, files }: Source, name: string): string {
  const hashes = new Set(files.filter((file) => file.name === name).map(({ sha256 }) => sha256));
  if (hashes.size === 1) return [...hashes][0];
  if (hashes.size > 1) {
    throw new Refusal(
      "ambiguous-file",
      `${source} has several files called ${name}. Replace the right one on its card.`,
    );
  }
  const names = [...new Set(files.map((file) => file.name))].join(", ") || "none";
  throw new Refusal("unknown-file", `${source} has no file called ${name}. It has ${names}.`);
}

/** In place of all the source's files, or of the one with this SHA-256. */
export function inPlaceOf(only?: string): FilePlacement {
  return (files, file) => {
    const replaced = files.filter(({ sha256 }) => sha256 === (only ?? sha256));
    if (replaced.length > 0 || only === undefined) return replaced;
    throw new Refusal("unknown-file", `The file that ${file.name} replaces is no longer in its source.`);
  };
}

/** Reads the file by the source's saved recipe, in place of its present files. */
export function replaceFile(session: Session, id: NodeId, file: File, options: ReplaceOptions = {}): Promise<Imported> {
  return takeNextFiles(session, id, [file], inPlaceOf(options.only), options);
}

/** Reads the file by the source's saved recipe, after its present files. */
export function appendFile(session: Session, id: NodeId, file: File, options: NextFileOptions = {}): Promise<Imported> {
  return takeNextFiles(session, id, [file], () => [], options);
}
