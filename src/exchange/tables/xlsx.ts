import { strToU8, ZipDeflate } from "fflate";
import { Refusal } from "../../model/refusal.ts";
import { BlobZip } from "../../zip/blob-zip.ts";
import type { Outgoing, Written } from "./outgoing.ts";
import { cellWriter, FORMATS, HEADER_STYLE, textCell, xmlText } from "./xlsx-cells.ts";

// The libraries for this build a sheet as one string, which a full sheet outgrows, and take numbers only as doubles.

const SHEET_ROWS = 1_048_576;
const SHEET_COLUMNS = 16_384;
const PROLOGUE = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MEDIA = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const FIRST_CUSTOM_FORMAT = 164;

export function checkFitsSheet({ name, rowCount, columns }: Pick<Outgoing, "name" | "rowCount" | "columns">): void {
  const [count, limit, what] =
    rowCount >= SHEET_ROWS ? [rowCount, SHEET_ROWS - 1, "rows"] : [columns.length, SHEET_COLUMNS, "columns"];
  if (count <= limit) return;
  const [has, holds] = [count, limit].map((number) => number.toLocaleString("en"));
  throw new Refusal(
    "too-large",
    `${name} has ${has} ${what}, and a sheet holds ${holds}. Save it as csv or Parquet, or filter it first.`,
  );
}

/** Excel takes 31 characters, none of them special, and tells no two names apart by letter case. */
export function sheetNames(names: readonly string[]): string[] {
  const taken = new Set(["history"]);
  return names.map((name) => {
    const cleaned = name.replace(/[\\/?*[\]:']/g, "_");
    const cut = (suffix: string): string => cleaned.slice(0, 31 - suffix.length).replace(/\p{Cs}$/u, "") + suffix;
    let chosen = cut("");
    for (let number = 2; taken.has(chosen.toLowerCase()); number++) chosen = cut(` ${number}`);
    taken.add(chosen.toLowerCase());
    return chosen;
  });
}

function lettersOf(index: number): string {
  return (index >= 26 ? lettersOf(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
}

async function* sheetXml({ name, columns, batches }: Outgoing, remarks: Set<string>): AsyncGenerator<string> {
  const letters = columns.map((_, i) => lettersOf(i));
  const writers = columns.map(cellWriter);
  // A column that is too narrow for its number shows ####.
  const widths = columns.map(({ name: heading, type }, i) => {
    const width = Math.min(50, Math.max(heading.length + 3, /^(TIMESTAMP|VARCHAR)/.test(type) ? 21 : 16));
    return `<col min="${i + 1}" max="${i + 1}" width="${width}" customWidth="1"/>`;
  });
  const header = columns.map((column, i) => `<c r="${letters[i]}1"${textCell(column.name, column.name, HEADER_STYLE)}`);
  yield `<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`;
  yield `<cols>${widths.join("")}</cols><sheetData><row r="1">${header.join("")}</row>`;

  function cell(text: string, column: number): string {
    const written = writers[column](text);
    if (written) return written;
    remarks.add(`In ${name}, values of ${columns[column].name} that a spreadsheet would change are saved as text.`);
    return textCell(text, columns[column].name);
  }
  let number = 1;
  for await (const rows of batches) {
    let xml = "";
    for (const row of rows) {
      xml += `<row r="${++number}">`;
      row.forEach((value, i) => (xml += value === null ? "" : `<c r="${letters[i]}${number}"${cell(value, i)}`));
      xml += "</row>";
    }
    yield xml;
  }
  yield "</sheetData></worksheet>";
}

function stylesXml(): string {
  const formats = FORMATS.map((code, i) => `<numFmt numFmtId="${FIRST_CUSTOM_FORMAT + i}" formatCode="${code}"/>`);
  const style = (format: number, font: number): string =>
    `<xf numFmtId="${FIRST_CUSTOM_FORMAT + format}" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`;
  const font = '<sz val="11"/><name val="Calibri"/></font>';
  return (
    `<styleSheet ${MAIN}><numFmts count="${formats.length}">${formats.join("")}</numFmts><fonts count="2"><font>${font}<font><b/>${font}</fonts>` +
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>' +
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>' +
    `<cellXfs count="${formats.length + 1}">${FORMATS.map((_, i) => style(i, 0)).join("")}${style(1, 1)}</cellXfs>` +
    `<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
  );
}

function packageParts(names: string[]): Record<string, string> {
  const sheets = names.map((_, i) => ["worksheet", `worksheets/sheet${i + 1}.xml`]);
  const parts = [...sheets, ["styles", "styles.xml"]];
  const relations = (targets: string[][]): string =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
      .map(([type, target], i) => `<Relationship Id="rId${i + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`)
      .join("")}</Relationships>`;
  const types = [["sheet.main", "workbook.xml"], ...parts].map(
    ([type, path]) => `<Override PartName="/xl/${path}" ContentType="${MEDIA}.${type}+xml"/>`,
  );
  const tabs = names.map((name, i) => `<sheet name="${xmlText(name)}" sheetId="${i + 1}" r:id="rId${i + 1}"/>`);
  return {
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${types.join("")}</Types>`,
    "_rels/.rels": relations([["officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>${tabs.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations(parts),
    "xl/styles.xml": stylesXml(),
  };
}

/** One sheet for each table, with real numbers and dates. */
export async function writeXlsx(tables: readonly Outgoing[]): Promise<Written> {
  tables.forEach(checkFitsSheet);
  const zip = new BlobZip();
  async function add(path: string, chunks: AsyncIterable<string> | string[]): Promise<void> {
    const entry = zip.add(new ZipDeflate(path, { level: 1 }));
    entry.push(strToU8(PROLOGUE));
    for await (const chunk of chunks) entry.push(strToU8(chunk));
    entry.push(new Uint8Array(), true);
  }

  const remarks = new Set<string>();
  for (const [path, xml] of Object.entries(packageParts(sheetNames(tables.map(({ name }) => name)))))
    await add(path, [xml]);
  for (const [i, table] of tables.entries()) await add(`xl/worksheets/sheet${i + 1}.xml`, sheetXml(table, remarks));
  return { blob: zip.end(`${MEDIA}.sheet`), remarks: [...remarks] };
}
