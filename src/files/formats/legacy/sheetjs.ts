import { read, set_cptable, utils, type CellObject, type WorkSheet } from "@e965/xlsx";
import * as codePages from "@e965/xlsx/dist/cpexcel.full.mjs";
import type { Sheet, Workbook } from "../../grid/sheet.ts";
import { Damage, throughLibrary } from "../../grid/unreadable.ts";
import { CellType } from "../../workbook/cell-values.ts";
import { builtInFormat } from "../../workbook/number-formats.ts";
import { OTHER_SHEETS, SheetBuilder, workbookOf, type WrittenCell } from "../../workbook/sheet-builder.ts";

// Excel 95 writes text in the code page of its machine.
set_cptable(codePages);

const ERRORS: Record<number, string> = {
  0: "#NULL!",
  7: "#DIV/0!",
  15: "#VALUE!",
  23: "#REF!",
  29: "#NAME?",
  36: "#NUM!",
  42: "#N/A",
};
const WESTERN_FORMATS = { date: 14, time: 21, duration: 46 };
const MINUTES_AND_SECONDS = 45;

/** SheetJS lacks the East Asian and Thai built-in formats, whose dates it would give as plain numbers. */
export function westernFormatId(id: number): number {
  const { shows, positive } = builtInFormat(id);
  if (shows === "time" && positive?.elapsed) return MINUTES_AND_SECONDS;
  return shows === "number" ? id : WESTERN_FORMATS[shows];
}

function writtenCell({ t, v, z, f }: CellObject, blanksAreResults: boolean): WrittenCell {
  const hasFormula = f !== undefined;
  if (v === undefined || (hasFormula && v === "" && !blanksAreResults))
    return { type: CellType.Text, text: undefined, hasFormula };
  if (t === "e") return { type: CellType.Error, text: ERRORS[Number(v)] ?? "#ERROR!", hasFormula };
  const type = t === "n" ? CellType.Number : t === "b" ? CellType.Boolean : CellType.Text;
  return { type, text: String(v), format: typeof z === "string" ? z : undefined, hasFormula, formula: f };
}

function toSheet(name: string, source: WorkSheet, builder: SheetBuilder): Sheet {
  const references = Object.keys(source).filter((key) => !key.startsWith("!"));
  const cellAt = (reference: string): CellObject => source[reference] as CellObject;
  // Some libraries that cannot calculate store an empty string for every formula.
  const blanksAreResults = references.some((at) => cellAt(at).f !== undefined && cellAt(at).v !== "");
  for (const reference of references) {
    const { r, c } = utils.decode_cell(reference);
    builder.add(r + 1, c + 1, writtenCell(cellAt(reference), blanksAreResults));
  }
  for (const { s, e } of source["!merges"] ?? []) builder.merge(s.r + 1, s.c + 1, e.r - s.r + 1, e.c - s.c + 1);
  for (const [row, settings] of Object.entries(source["!rows"] ?? [])) {
    if (settings?.hidden) builder.hiddenRows.push(Number(row) + 1);
  }
  return builder.finish(name);
}

/** SheetJS gives the columns' settings only with every cell's style, which only a file that hides some should pay for. */
async function hiddenColumnsOf(bytes: Uint8Array, name: string): Promise<number[]> {
  const book = await throughLibrary(() => read(bytes, { type: "buffer", cellStyles: true, sheetRows: 1 }));
  return (book.Sheets[name]["!cols"] ?? []).flatMap((settings, at) => (settings?.hidden ? at + 1 : []));
}

/** Dates stay serial numbers, since SheetJS would pass them through the local time zone. */
export async function readWithSheetJs(
  bytes: Uint8Array,
  fileName: string,
  { cellFormula = false, awaitsCalculation = false, isStale = false, hidesColumns = false } = {},
): Promise<Workbook> {
  const book = await throughLibrary(() =>
    read(bytes, { type: "buffer", cellFormula, cellNF: true, cellDates: false, cellText: false, cellHTML: false }),
  );
  const settings = { date1904: Boolean(book.Workbook?.WBProps?.date1904), awaitsCalculation, isStale };
  const tabs = book.SheetNames.flatMap((name, index) => {
    const source = Object.hasOwn(book.Sheets, name) ? book.Sheets[name] : undefined;
    // SheetJS passes over a sheet that it fails to read.
    if (!source) throw new Damage(`its sheet ${name} cannot be read`);
    if (source["!type"] && source["!type"] !== "sheet") return [];
    const listed = book.Workbook?.Sheets ?? [];
    const hidden = Boolean((listed.find((sheet) => sheet.name === name) ?? listed[index])?.Hidden);
    return {
      name,
      hidden,
      read: (): Sheet => toSheet(name, source, new SheetBuilder(fileName, settings)),
      hiddenColumns: async (): Promise<number[]> => (hidesColumns ? hiddenColumnsOf(bytes, name) : []),
    };
  });
  return { ...workbookOf(tabs, fileName), extras: tabs.length < book.SheetNames.length ? [OTHER_SHEETS] : [] };
}
