import { canonical } from "../../../model/canonical.ts";
import { newId } from "../../../model/ids.ts";
import type { LogEntry, TypedContents } from "../../../model/typed-table.ts";
import { findNode, isTyped, type Source, type TypedSource } from "../../../model/workspace.ts";
import { contentsOf } from "../../../model/typed/changes.ts";
import { changesBetween } from "../../../model/typed/changes-between.ts";
import { sameContents } from "../../../model/typed/entries-between.ts";
import { readCsv } from "./csv.ts";
import { refusePlaceholder, unreadable } from "./image.ts";
import type { CardFile } from "./match.ts";
import { logPath } from "./paths.ts";
import type { Reading } from "./reading.ts";
import { readLog } from "./table-log.ts";

const OUTSIDE_REASON = "Edited outside Whence";

/** The log, and the table that it leads to. */
function historyOf(reading: Reading, file: CardFile, was?: TypedSource): { log: LogEntry[]; end?: TypedContents } {
  const { texts, last, faults } = reading;
  const path = [file.path, file.movedFrom ?? file.path].map(logPath).find((each) => texts[each]);
  const own = was ? { log: was.typed.log, end: contentsOf(was) } : { log: [] };
  if (path === undefined || (was && isAsBefore(reading, path) && last.places[file.id])) return own;
  try {
    refusePlaceholder(texts[path]);
    return readLog(texts[path]?.text ?? "");
  } catch (error) {
    faults.push(unreadable(path, error, file.id));
    return own;
  }
}

function isAsBefore({ texts, last }: Reading, path: string): boolean {
  return texts[path]?.hash === last.texts[path]?.hash && !last.unreadable.some((each) => each.path === path);
}

/** A table's file has the rows. Where they are not those that its log leads to, that is an edit from outside. */
export function readTable(reading: Reading, declared: Source, file: CardFile): Source | undefined {
  const [was, own] = [reading.last.workspace, reading.mine].map((workspace) => {
    const node = findNode(workspace, file.id);
    return isTyped(node) ? node : undefined;
  });
  const { log, end } = historyOf(reading, file, was);
  const withRows = (contents: TypedContents, entries: LogEntry[]): Source => {
    const same = [own, was].find((each) => each && sameContents(contentsOf(each), contents));
    const table = same?.table ?? { version: newId(), columns: [...contents.columns], rowCount: contents.rows.length };
    return { ...declared, table, typed: { ...declared.typed, rows: [...contents.rows], log: entries } };
  };
  const columns = declared.table.columns.length > 0 ? declared.table.columns : (end?.columns ?? []);
  const places = columns.map(({ name }) => end?.columns.findIndex((column) => column.name === name) ?? -1);
  const known = { columns, rows: (end?.rows ?? []).map((row) => places.map((place) => row[place] ?? null)) };
  const hasSameColumns =
    canonical(declared.table.columns) === canonical(reading.last.manifest?.cards[file.id]?.columns ?? []);
  try {
    const isUntouched = was && hasSameColumns && isAsBefore(reading, file.path);
    const contents = isUntouched ? contentsOf(was) : readCsv(reading.texts[file.path]?.text ?? "", known);
    const start = end ?? (log.length > 0 ? contents : { columns: contents.columns, rows: [] });
    const changes = changesBetween(start, contents);
    if (changes.length === 0) return withRows(contents, log);
    // Both sides have made the same edit.
    if (own && sameContents(contentsOf(own), contents)) return withRows(contents, own.typed.log);
    return withRows(contents, [...log, { at: reading.now.toISOString(), by: null, reason: OUTSIDE_REASON, changes }]);
  } catch (error) {
    reading.faults.push(unreadable(file.path, error, file.id));
    if (was) return withRows(contentsOf(was), was.typed.log);
    if (end) return withRows(end, log);
    return columns.length > 0 ? withRows({ columns, rows: [] }, []) : undefined;
  }
}
