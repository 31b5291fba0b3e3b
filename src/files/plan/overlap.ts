import { differInPeriod, fileLabels, restates, unversioned } from "../../model/file-names.ts";
import { periodOf } from "../../model/period.ts";
import type { Notice, SourceFile } from "../../model/recipe.ts";
import { counted, listSome } from "../../model/wording.ts";
import type { Doubt } from "../table/asking.ts";
import { leaveOut } from "../table/left-out.ts";
import { fileRowOf, type FoundTable } from "../table/table.ts";
import { namesKey } from "../table/total-words.ts";
import { familyOf } from "../typing/column/column-type.ts";
import type { Decision } from "../typing/decide.ts";
import { EarlierRows } from "./earlier-rows.ts";
import type { Member, StoredFiles } from "./members.ts";
import { rowHashes } from "./row-hashes.ts";

/** Rows of this many columns are not equal by chance, nor are this many rows one after another. */
const WIDE = 5;
const LONG_RUN = 4;
const MOST = 0.8;

interface EarlierFile {
  file: Pick<SourceFile, "name" | "sheet" | "sha256">;
  label: string;
  /** Its name without the marks of a version. */
  stem: string;
  rowCount: number;
  /** Absent for a stored file. */
  table?: FoundTable;
}

/** An earlier file that a later one repeats, or is named as a new version of. */
interface Holder {
  member: EarlierFile;
  count: number;
  /** The later file could stand in its place. */
  isRestated: boolean;
}

/** The id of the question whether a file takes the place of these. */
export function restatedId(labels: string[]): string {
  return `restates:${labels.join(", ")}`;
}

function tellsRowsApart(shared: Decision[]): boolean {
  const isTelling = ({ column }: Decision): boolean => familyOf(column.type) === "moment" || namesKey(column.header);
  return shared.length >= WIDE || shared.some(isTelling);
}

/** Half would not do: an export that starts in the middle of the last one has as many of its rows. */
function isMostOf(count: number, all: number): boolean {
  return count >= MOST * all || (count === all - 1 && count > 1);
}

function marksOf(holderOfRow: Int32Array): Uint8Array {
  return new Uint8Array(holderOfRow.map((holder) => Number(holder >= 0)));
}

function hasLongRun(marks: Uint8Array): boolean {
  let run = 0;
  return marks.some((mark) => (run = mark ? run + 1 : 0) >= LONG_RUN);
}

function isChance({ file }: Member, holders: Holder[], marks: Uint8Array, shared: Decision[]): boolean {
  if (
    holders.some(
      ({ member, count, isRestated }) => isRestated || 2 * count >= Math.min(marks.length, member.rowCount),
    ) ||
    hasLongRun(marks)
  )
    return false;
  return !tellsRowsApart(shared) || holders.every(({ member }) => member.file.sha256 === file.sha256);
}

function doubtOf(later: Member, holders: Holder[], fact: string, row?: number): Doubt<"keep" | "skip" | "replace"> {
  const restated = holders.filter(({ isRestated }) => isRestated).map(({ member }) => member.label);
  const isOtherPeriod = holders.every(({ member }) => differInPeriod(periodOf(member.file), periodOf(later.file)));
  const ownId = restated.length > 0 ? restatedId(restated) : "repeats:earlier rows";
  return {
    // Where each period's export runs into the last, or lists the same things again, the next one will too.
    id: isOtherPeriod ? `repeats:${restated.length > 0 ? "most" : "some"} rows of another period` : ownId,
    holds: isOtherPeriod ? "recipe" : "file",
    formerly: "keep",
    message: `${fact} With both, sums would count them twice.`,
    row,
    choices: [
      { value: "keep", label: "Keep both" },
      ...(row === undefined ? [] : [{ value: "skip" as const, label: "Leave out the repeated rows" }]),
      ...(restated.length > 0
        ? [{ value: "replace" as const, label: `Read it in place of ${listSome(restated)}` }]
        : []),
    ],
  };
}

function holdersAmong(earlier: EarlierFile[], { file }: Member, holderOfRow: Int32Array): Holder[] {
  const counts = new Int32Array(earlier.length);
  for (const at of holderOfRow) if (at >= 0) counts[at]++;
  const stem = unversioned(file.name);
  return earlier.flatMap((member, at): Holder[] => {
    const count = counts[at];
    const isNamed =
      member.stem === stem &&
      (file.sheet === member.file.sheet || member.label === member.file.name) &&
      restates(file.name, member.file.name);
    const isRestated = member.rowCount > 0 && (isNamed || isMostOf(count, member.rowCount));
    return count > 0 || isRestated ? [{ member, count, isRestated }] : [];
  });
}

function asEarlier({ files }: StoredFiles): EarlierFile[] {
  const labels = fileLabels(files);
  return files.map((file, at) => ({ file, label: labels[at], stem: unversioned(file.name), rowCount: file.rowCount }));
}

/** Asks about each file that repeats an earlier one, and does as it is told. `shared` are the columns that all have. */
export function settleOverlaps(members: Member[], shared: Decision[], stored?: StoredFiles): Notice[] {
  if ((members.length < 2 && !stored) || shared.length === 0) return [];
  const tables = members.map(({ table }) => table);
  const { all, byTable } = rowHashes(tables, shared);
  const repeats = stored?.repeats ?? [];
  const rows = new EarlierRows(repeats.length + (all.length >> 1) - tables[tables.length - 1].rows.length);
  for (const [file, newRow] of repeats) rows.add(file, all, newRow);
  const earlier = stored ? asEarlier(stored) : [];
  const replacedFiles = new Set<number>();

  return members.flatMap((later, index): Notice[] => {
    const { file, label, table } = later;
    const hashes = byTable[index];
    function remember(leftOut?: Uint8Array): void {
      if (later === members.at(-1)) return;
      for (let row = 0; row < hashes.length >> 1; row++) if (!leftOut?.[row]) rows.add(earlier.length, hashes, row);
      earlier.push({ file, label, stem: unversioned(file.name), rowCount: table.rows.length, table });
    }
    const holderOfRow = rows.holdersOf(hashes, replacedFiles);
    const holders = holdersAmong(earlier, later, holderOfRow);
    const marks = marksOf(holderOfRow);
    if (holders.length === 0 || hashes.length === 0 || isChance(later, holders, marks, shared)) {
      remember();
      return [];
    }

    const repeated = holders.reduce((sum, { count }) => sum + count, 0);
    const row = repeated > 0 ? fileRowOf(table, marks.indexOf(1)) : undefined;
    const names = listSome(holders.map(({ member }) => member.label));
    const fact = row
      ? `${label} has ${counted(repeated, "row")} already in ${names}, the first in row ${row}.`
      : `By its name, ${label} is another version of the rows already in ${names}.`;
    const notice = (code: string, message: string): Notice[] => [{ code, message, file: label, ...(row && { row }) }];
    const answer = later.ask(doubtOf(later, holders, fact, row));
    if (answer === "keep") {
      remember();
      return row ? notice("rows-overlap", `${fact} Both copies are loaded.`) : [];
    }

    const replaced = answer === "replace" ? holders.filter(({ isRestated }) => isRestated) : [];
    for (const { member } of replaced) {
      if (member.table) leaveOut(member.table, "repeated");
      member.rowCount = 0;
      replacedFiles.add(earlier.indexOf(member));
    }
    // What it repeats of the files that stay must not count twice either.
    const leftOut = marksOf(rows.holdersOf(hashes, replacedFiles));
    leaveOut(table, "repeated", (row) => leftOut[row] === 1);
    remember(leftOut);
    const gone = listSome(replaced.map(({ member }) => member.label));
    return notice("repeated-left-out", gone ? `${label} is read in place of ${gone}.` : `${fact} They are left out.`);
  });
}
