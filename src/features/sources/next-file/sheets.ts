import { readOriginal } from "../../../core/reading-job.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { FileCopy, FileToRead, Reading } from "../../../files/reading.ts";
import { knownHeaders } from "../../../files/reshape/reshape.ts";
import { headerKey } from "../../../files/table/region.ts";
import { headersOf } from "../../../files/typing/match-columns.ts";
import { isStacked } from "../../../model/origin-columns.ts";
import { periodIn } from "../../../model/period.ts";
import type { Drift, SourceFile } from "../../../model/recipe.ts";
import { Refusal } from "../../../model/refusal.ts";
import { listed } from "../../../model/wording.ts";
import { nodesOfKind, type Source } from "../../../model/workspace.ts";
import { tidyName } from "../source-name.ts";

type Sheets = NonNullable<FileCopy["sheets"]>;

/** The share of a source's headers that a sheet must have. */
const FITS = 0.6;

/** A workbook was not read, since the person must say which of these sheets is the source's. */
export class WhichSheet extends Refusal {
  readonly file: File;
  readonly sheets: string[];

  constructor(file: File, source: Source, sheets: string[]) {
    const cause = `Nothing shows which sheet of ${file.name} is the one for ${source.name}`;
    super("unknown-sheet", `${cause}: it could be ${sheets.join(" or ")}. Name the sheet to read.`);
    this.file = file;
    this.sheets = sheets;
  }
}

/** A later workbook, and what its sheets are compared with. */
export interface NextWorkbook {
  file: File;
  toRead: FileToRead;
  sheets: Sheets;
  /** The source's files that it replaces. */
  replaced: SourceFile[];
  picked: string | undefined;
}

const isSame = (one: string | null, other: string | null): boolean => headerKey(one ?? "") === headerKey(other ?? "");

function shareOfHeaders({ recipe, table }: Source, found: string[]): number {
  const known = knownHeaders(recipe);
  const columns = recipe.columns.map(headersOf).filter((headers) => headers.some((key) => known.has(key)));
  // A source that waits for its first file knows only the names that were declared.
  const wanted = recipe.columns.length > 0 ? columns : table.columns.map(({ name }) => [headerKey(name)]);
  const keys = new Set(found.map(headerKey));
  return wanted.filter((headers) => headers.some((key) => keys.has(key))).length / (wanted.length || 1);
}

/** Null where they cannot be known: the file is gone, has no sheets, or is a handover's copy of just some. */
async function sheetsOf(snapshot: Snapshot, reading: Reading, file: SourceFile | undefined): Promise<Sheets | null> {
  if (!file || file.sheet === null || file.trimmedFrom) return null;
  try {
    return await reading.sheets({ ...file, blob: await readOriginal(snapshot, file) });
  } catch (error) {
    if (error instanceof Refusal && error.code === "file-gone") return null;
    throw error;
  }
}

/** The sheets of a later workbook that the source reads, and those that have come or gone since the one before. */
export async function nextSheets(
  snapshot: Snapshot,
  reading: Reading,
  source: Source,
  { file, toRead, sheets, replaced, picked }: NextWorkbook,
): Promise<{ read: string[]; drift: Drift[] }> {
  const { recipe } = source;
  const last = replaced.at(-1) ?? source.files.at(-1);
  const own = source.files.filter(({ sha256 }) => sha256 === last?.sha256).map(({ sheet }) => sheet);
  const isOwn = (name: string): boolean => own.some((sheet) => isSame(sheet, name));
  const visible = sheets.filter(({ hidden }) => !hidden).map(({ name }) => name);
  const others = nodesOfKind(snapshot.workspace, "source").filter(({ id }) => id !== source.id);
  const othersRead = new Set(others.flatMap(({ files }) => files.map(({ sheet }) => headerKey(sheet ?? ""))));
  const ofOthers = (name: string): boolean => othersRead.has(headerKey(name));
  const named = sheets.find(({ name }) => isSame(name, last?.sheet ?? recipe.sheet));

  const unread = visible.filter((name) => !isOwn(name) && !ofOthers(name));
  const isTold = named?.hidden || (unread.length > 0 && visible.length > 1);
  const earlier = isTold ? await sheetsOf(snapshot, reading, last) : null;
  const before = (name: string): Sheets[number] | undefined => earlier?.find((each) => isSame(each.name, name));
  const fresh = unread.filter((name) => !before(name) || before(name)?.hidden);

  const shareIn = async (sheet: string): Promise<number> =>
    shareOfHeaders(source, (await reading.headers({ ...toRead, sheet }, recipe)) ?? []);
  async function fitting(names: string[]): Promise<string[]> {
    const found = [];
    for (const name of names) {
      const share = await shareIn(name);
      if (share >= FITS || (isStacked(recipe) && isOwn(name) && share > 0)) found.push(name);
    }
    return found;
  }

  async function stack(): Promise<string[]> {
    const isApart = (name: string): boolean => !isOwn(name) && ofOthers(name) && !!before(name);
    const found = await fitting(visible.filter((name) => !isApart(name)));
    if (found.length > 0) return found;
    const cause = `No visible sheet of ${file.name} has the columns of ${source.name}`;
    throw new Refusal("unknown-sheet", `${cause}. Its sheets are ${listed(sheets.map(({ name }) => name))}.`);
  }

  async function single(): Promise<string> {
    if (picked !== undefined) return picked;
    // The person chose a hidden sheet, which has stayed hidden.
    if (named?.hidden && before(named.name)?.hidden) return named.name;
    if (visible.length === 1 && !named?.hidden) return visible[0];
    if (named && !named.hidden && (await shareIn(named.name)) >= FITS) {
      // Last month's sheet is still there, and this month's may have come beside it.
      const isOneOfMonths = visible.some((name) => name !== named.name && periodIn(name) && ofOthers(name));
      const rivals =
        periodIn(named.name) && !isOneOfMonths ? await fitting(fresh.filter((name) => periodIn(name))) : [];
      if (rivals.length > 0) throw new WhichSheet(file, source, [named.name, ...rivals]);
      return named.name;
    }
    const bySourceName = visible.find((name) => tidyName(name) === tidyName(source.name));
    if (!last && bySourceName) return bySourceName;
    const found = await fitting(visible);
    // A sheet that was there before, beside the source's own, is not its successor.
    const likely = found.filter((name) => fresh.includes(name) || (!last && found.length === 1));
    if (likely.length === 1) return likely[0];
    if (named && !named.hidden && found.length === 0) return named.name;
    const choices = found.length > 0 ? found : visible;
    throw new WhichSheet(file, source, named && !choices.includes(named.name) ? [...choices, named.name] : choices);
  }

  const read = isStacked(recipe) ? await stack() : [await single()];
  const added = earlier ? fresh.filter((name) => isStacked(recipe) || !read.includes(name)) : [];
  const gone = isStacked(recipe) && replaced.length > 0 ? own.flatMap((sheet) => sheet ?? []) : [];
  return {
    read,
    drift: [
      ...added.map((name) => ({ code: "sheet-added" as const, name })),
      ...gone
        .filter((name) => !read.some((sheet) => isSame(sheet, name)))
        .map((name) => ({ code: "sheet-gone" as const, name })),
    ],
  };
}
