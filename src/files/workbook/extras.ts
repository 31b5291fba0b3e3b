import type { Workbook } from "../grid/sheet.ts";

export const OTHER_SHEETS = "chart or macro sheets";

/** What can carry data outside a workbook's cells, by the name of a part of its zip or compound file. */
const EXTRAS: [part: RegExp, what: string][] = [
  [/(^|\/)(chart|macro|dialog)sheets\/./, OTHER_SHEETS],
  [/(^|\/)pivotcache\/.|^_sx_db/, "pivot caches"],
  [/(^|\/)externallinks\/./, "copies of linked workbooks"],
  [/(^|\/)model\/.|(^|\/)connections\.(xml|bin)$/, "data connections"],
  [/(^|\/)embeddings\/.|^object \d+\/.|^mbd[0-9a-f]{8}$/, "embedded files"],
  [/(^|\/)(threaded)?comments?\d*\.(xml|bin)$/, "comments"],
  [/(^|\/)revisions\/.|^revision log$/, "tracked changes"],
  [/vbaproject\.bin$|^_vba_project/, "macros"],
];

export function withExtras(workbook: Workbook, parts: readonly string[]): Workbook {
  const found = EXTRAS.filter(([part]) => parts.some((name) => part.test(name))).map(([, what]) => what);
  return { ...workbook, extras: [...new Set([...(workbook.extras ?? []), ...found])] };
}
