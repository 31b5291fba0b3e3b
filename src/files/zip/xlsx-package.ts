import { strToU8, ZipDeflate } from "fflate";
import { BlobZip } from "./blob-zip.ts";

const PROLOGUE = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MEDIA = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const FIRST_CUSTOM_FORMAT = 164;

export interface SheetToPack {
  name: string;
  /** The XML inside `<worksheet>`, piece by piece. */
  content: AsyncIterable<string> | Iterable<string>;
  /** The Excel tables on it: each one's attributes but its id, and the XML inside `<table>`. */
  tables?: { attributes: string; content: string }[];
}

/** What XML cannot hold is written _x0001_, and so text that looks like that is escaped too. */
export function xmlText(text: string): string {
  return text
    .replace(/_(?=x[0-9a-f]{4}_)|[^\P{Cc}\t\n]|[\ufffe\uffff]/giu, (found) => {
      return `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
    })
    .replace(/[<>&"]/g, (found) => `&#${found.charCodeAt(0)};`);
}

function stylesXml(codes: readonly string[]): string {
  const formats = codes.map((code, i) => `<numFmt numFmtId="${FIRST_CUSTOM_FORMAT + i}" formatCode="${code}"/>`);
  const style = (format: number, font: number): string =>
    `<xf numFmtId="${FIRST_CUSTOM_FORMAT + format}" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`;
  const font = '<sz val="11"/><name val="Calibri"/></font>';
  return (
    `<styleSheet ${MAIN}><numFmts count="${formats.length}">${formats.join("")}</numFmts><fonts count="2"><font>${font}<font><b/>${font}</fonts>` +
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>' +
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>' +
    `<cellXfs count="${formats.length + 1}">${codes.map((_, i) => style(i, 0)).join("")}${style(1, 1)}</cellXfs>` +
    `<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
  );
}

function relationsXml(targets: string[][]): string {
  const links = targets.map(
    ([type, target], i) => `<Relationship Id="rId${i + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${links.join("")}</Relationships>`;
}

function packageParts(sheets: readonly SheetToPack[], tableParts: string[][]): Record<string, string> {
  const parts = [...sheets.map((_, i) => ["worksheet", `worksheets/sheet${i + 1}.xml`]), ["styles", "styles.xml"]];
  const types = [["sheet.main", "workbook.xml"], ...parts, ...tableParts].map(
    ([type, path]) => `<Override PartName="/xl/${path}" ContentType="${MEDIA}.${type}+xml"/>`,
  );
  const tabs = sheets.map(({ name }, i) => `<sheet name="${xmlText(name)}" sheetId="${i + 1}" r:id="rId${i + 1}"/>`);
  return {
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${types.join("")}</Types>`,
    "_rels/.rels": relationsXml([["officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>${tabs.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationsXml(parts),
  };
}

async function* worksheetXml({ content, tables = [] }: SheetToPack): AsyncGenerator<string> {
  yield `<worksheet ${MAIN} xmlns:r="${RELATIONS}">`;
  yield* content;
  const links = tables.map((_, i) => `<tablePart r:id="rId${i + 1}"/>`);
  if (links.length > 0) yield `<tableParts count="${links.length}">${links.join("")}</tableParts>`;
  yield "</worksheet>";
}

/**
 * Zips sheets into a workbook. A cell's style is a place in `formats`, which may grow while the sheets are written.
 * The style after the last is the second, in bold.
 */
export async function packXlsx(sheets: readonly SheetToPack[], formats: readonly string[]): Promise<Blob> {
  const zip = new BlobZip();
  async function add(path: string, chunks: AsyncIterable<string> | string[]): Promise<void> {
    const entry = zip.add(new ZipDeflate(path, { level: 1 }));
    entry.push(strToU8(PROLOGUE));
    for await (const chunk of chunks) entry.push(strToU8(chunk));
    entry.push(new Uint8Array(), true);
  }

  const tables = sheets.flatMap((sheet) => sheet.tables ?? []);
  const tableParts = tables.map((_, i) => ["table", `tables/table${i + 1}.xml`]);
  for (const [path, xml] of Object.entries(packageParts(sheets, tableParts))) await add(path, [xml]);
  for (const [i, sheet] of sheets.entries()) {
    await add(`xl/worksheets/sheet${i + 1}.xml`, worksheetXml(sheet));
    const targets = sheet.tables?.map((table) => ["table", `../${tableParts[tables.indexOf(table)][1]}`]);
    if (targets?.length) await add(`xl/worksheets/_rels/sheet${i + 1}.xml.rels`, [relationsXml(targets)]);
  }
  for (const [i, { attributes, content }] of tables.entries()) {
    await add(`xl/${tableParts[i][1]}`, [`<table ${MAIN} id="${i + 1}" ${attributes}>${content}</table>`]);
  }
  await add("xl/styles.xml", [stylesXml(formats)]);
  return zip.end(`${MEDIA}.sheet`);
}
