import { differInPeriod, restates } from "../../model/file-names.ts";
import { periodOf } from "../../model/period.ts";
import type { Notice } from "../../model/recipe.ts";
import { counted, listSome } from "../../model/wording.ts";
import type { Doubt } from "../table/asking.ts";
import { leaveOut } from "../table/left-out.ts";
import { fileRowOf } from "../table/table.ts";
import { namesKey } from "../table/total-words.ts";
import { familyOf } from "../typing/column/column-type.ts";
import type { Decision } from "../typing/decide.ts";
import type { Member } from "./members.ts";
import { RowCounts, rowHashes } from "./row-hashes.ts";

/** Rows of this many columns are not equal by chance, nor are this many rows one after another. */
const WIDE = 5;
const LONG_RUN = 4;
const MOST = 0.8;

/** An earlier file that a later one repeats, or is named as a new version of. */
interface Holder {
  member: Member;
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

function hasLongRun(marks: Uint8Array): boolean {
  let run = 0;
  return marks.some((mark) => (run = mark ? run + 1 : 0) >= LONG_RUN);
}

function isChance({ file }: Member, holders: Holder[], marks: Uint8Array, shared: Decision[]): boolean {
  if (
    holders.some(
      ({ member, count, isRestated }) => isRestated || 2 * count >= Math.min(marks.length, member.table.rows.length),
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

/** Asks about each file that repeats an earlier one, and does as it is told. `shared` are the columns that all have. */
export function settleOverlaps(members: Member[], shared: Decision[]): Notice[] {
  if (members.length < 2 || shared.length === 0) return [];
  const earlier = new Map<Member, RowCounts>();
  return members.flatMap((later): Notice[] => {
    const { file, label, table } = later;
    const hashes = rowHashes(table, shared);
    const marks = new Uint8Array(table.rows.length);
    function remember(leftOut?: Uint8Array): void {
      if (later !== members.at(-1)) earlier.set(later, new RowCounts(hashes, leftOut));
    }
    const holders = [...earlier].flatMap(([member, rows]): Holder[] => {
      const count = rows.markRepeats(hashes, marks);
      const isNamed =
        restates(file.name, member.file.name) &&
        (file.sheet === member.file.sheet || member.label === member.file.name);
      const isRestated = rows.size > 0 && (isNamed || isMostOf(count, rows.size));
      return count > 0 || isRestated ? [{ member, count, isRestated }] : [];
    });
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
      leaveOut(member.table, "repeated");
      earlier.delete(member);
    }
    // What it repeats of the files that stay must not count twice either.
    marks.fill(0);
    for (const rows of earlier.values()) rows.markRepeats(hashes, marks);
    leaveOut(table, "repeated", (index) => marks[index] === 1);
    remember(marks);
    const gone = listSome(replaced.map(({ member }) => member.label));
    return notice("repeated-left-out", gone ? `${label} is read in place of ${gone}.` : `${fact} They are left out.`);
  });
}
