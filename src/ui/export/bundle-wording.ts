import { holdsUnread, type Differences } from "../../features/exchange/bundle/handover.ts";
import { counted, listed, listSome } from "../../model/wording.ts";
import { fileSize } from "../base/parts/wording.ts";

const MOST_NAMES = 8;

/** A line for each kind of thing that a backup holds and a handover does not. */
export function onlyInBackup({ workbooks, files, deleted, changed, pins }: Differences): string[] {
  const inWorkbooks = workbooks.filter(holdsUnread).map(({ name, unread, extras }) => {
    // A hidden sheet is the one that a person may not know of, so none of those goes unnamed.
    const hidden = unread.filter((sheet) => sheet.hidden).map((sheet) => `the hidden sheet ${sheet.name}`);
    const shown = unread.filter((sheet) => !sheet.hidden).map((sheet) => sheet.name);
    const others =
      shown.length > 0 ? [`the unread sheet${shown.length > 1 ? "s" : ""} ${listSome(shown, MOST_NAMES)}`] : [];
    return `In ${name}: ${listed([...hidden, ...others, ...extras])}.`;
  });
  const size = fileSize(files.reduce((sum, file) => sum + file.size, 0));
  const lines: [string, string[]][] = [
    [
      `${counted(files.length, "earlier file")} that you have replaced or removed (${size})`,
      [...new Set(files.map(({ name }) => name))],
    ],
    ["What you have deleted", deleted],
    ["Earlier versions of", changed],
    ["Pinned runs, and the bridges in reports that start from them", pins],
  ];
  const inHistory = lines.filter(([, names]) => names.length > 0);
  return [...inWorkbooks, ...inHistory.map(([what, names]) => `${what}: ${listSome(names, MOST_NAMES)}.`)];
}

export function hiddenColumnLines({ workbooks }: Differences): string[] {
  return workbooks.flatMap(({ name, hiddenColumns }) =>
    [...new Set(hiddenColumns.map(({ sheet }) => sheet))].map((sheet) => {
      const columns = hiddenColumns.filter((column) => column.sheet === sheet).map((column) => column.name);
      return `In ${name}, sheet ${sheet}: ${listed(columns)}.`;
    }),
  );
}
