import { ZipDeflate } from "fflate";
import { BlobZip } from "../zip/blob-zip.ts";
import { gzipHere, type Gzip } from "../zip/gzip.ts";
import { drawingXml, type Picture } from "./drawing.ts";
import type { Styles } from "./styles.ts";
import { listXml, MAIN, RELATIONS, SCHEMAS, xmlText } from "./xml.ts";

// The libraries for this cannot stream a sheet with pictures in a browser, and take numbers only as doubles.

const PROLOGUE = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const OFFICE = "application/vnd.openxmlformats-officedocument";

export interface SheetToPack {
  name: string;
  /** The XML inside `<worksheet>`, piece by piece, up to where its drawing belongs. */
  content: AsyncIterable<string> | Iterable<string>;
  /** The Excel tables on it: each one's attributes but its id, and the XML inside `<table>`. */
  tables?: { attributes: string; content: string }[];
  pictures?: readonly Picture[];
  /** The row, from 1, that heads every printed page. */
  repeatedRow?: number;
  /** "$A$1:$C$9" */
  printArea?: string;
  gzip?: Gzip;
}

type Relation = [type: string, target: string];

export function quotedSheet(name: string): string {
  return `'${name.replaceAll("'", "''")}'`;
}

function relationsXml(relations: readonly Relation[]): string {
  const links = relations.map(
    ([type, target], i) => `<Relationship Id="rId${i + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${links.join("")}</Relationships>`;
}

function workbookXml(sheets: readonly SheetToPack[]): string {
  const tabs = sheets.map(({ name }, i) => `<sheet name="${xmlText(name)}" sheetId="${i + 1}" r:id="rId${i + 1}"/>`);
  const defined = sheets.flatMap(({ name, printArea, repeatedRow: row }, i) =>
    Object.entries({ Print_Area: printArea, Print_Titles: row && `$${row}:$${row}` }).flatMap(([what, range]) =>
      range
        ? `<definedName name="_xlnm.${what}" localSheetId="${i}">${xmlText(quotedSheet(name))}!${range}</definedName>`
        : [],
    ),
  );
  const names = defined.length > 0 ? `<definedNames>${defined.join("")}</definedNames>` : "";
  return `<workbook ${MAIN} xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>${tabs.join("")}</sheets>${names}</workbook>`;
}

function contentTypesXml(sheets: readonly SheetToPack[]): string {
  const tables = sheets.flatMap((sheet) => sheet.tables ?? []);
  const parts = [
    ["spreadsheetml.sheet.main", "workbook"],
    ["spreadsheetml.styles", "styles"],
    ...sheets.map((_, i) => ["spreadsheetml.worksheet", `worksheets/sheet${i + 1}`]),
    ...tables.map((_, i) => ["spreadsheetml.table", `tables/table${i + 1}`]),
    ...sheets.flatMap(({ pictures }, i) => (pictures?.length ? [["drawing", `drawings/drawing${i + 1}`]] : [])),
  ];
  return (
    `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
    '<Default Extension="xml" ContentType="application/xml"/><Default Extension="png" ContentType="image/png"/>' +
    parts.map(([type, path]) => `<Override PartName="/xl/${path}.xml" ContentType="${OFFICE}.${type}+xml"/>`).join("") +
    "</Types>"
  );
}

/** The sheet's relations are its tables, and then its drawing. */
async function* worksheetXml({ content, tables = [], pictures = [] }: SheetToPack): AsyncGenerator<string> {
  yield `<worksheet ${MAIN} xmlns:r="${RELATIONS}">`;
  yield* content;
  if (pictures.length > 0) yield `<drawing r:id="rId${tables.length + 1}"/>`;
  const parts = tables.map((_, i) => `<tablePart r:id="rId${i + 1}"/>`);
  yield `${listXml("tableParts", parts)}</worksheet>`;
}

async function* withPrologue(chunks: AsyncIterable<string> | string[]): AsyncGenerator<string> {
  yield PROLOGUE;
  yield* chunks;
}

/** Zips sheets into a workbook. `styles` may grow while they are written. */
export async function packXlsx(sheets: readonly SheetToPack[], styles: Styles): Promise<Blob> {
  const zip = new BlobZip("Save the rows as csv or Parquet, or filter them first.");
  async function add(path: string, chunks: AsyncIterable<string> | string[], gzip = gzipHere): Promise<void> {
    zip.addGzip(path, await gzip(withPrologue(chunks)));
  }

  await add("[Content_Types].xml", [contentTypesXml(sheets)]);
  await add("_rels/.rels", [relationsXml([["officeDocument", "xl/workbook.xml"]])]);
  await add("xl/workbook.xml", [workbookXml(sheets)]);
  const worksheets = sheets.map((_, i): Relation => ["worksheet", `worksheets/sheet${i + 1}.xml`]);
  await add("xl/_rels/workbook.xml.rels", [relationsXml([...worksheets, ["styles", "styles.xml"]])]);

  let tableCount = 0;
  for (const [i, sheet] of sheets.entries()) {
    const { tables = [], pictures = [] } = sheet;
    const relations: Relation[] = [];
    await add(`xl/worksheets/sheet${i + 1}.xml`, worksheetXml(sheet), sheet.gzip);
    for (const { attributes, content } of tables) {
      const path = `tables/table${++tableCount}.xml`;
      await add(`xl/${path}`, [`<table ${MAIN} id="${tableCount}" ${attributes}>${content}</table>`]);
      relations.push(["table", `../${path}`]);
    }
    if (pictures.length > 0) {
      const paths = pictures.map((_, at) => `media/image${i + 1}-${at + 1}.png`);
      // Some readers cannot find the end of a streamed entry that is stored as it is.
      pictures.forEach(({ png }, at) => zip.add(new ZipDeflate(`xl/${paths[at]}`, { level: 0 })).push(png, true));
      await add(`xl/drawings/drawing${i + 1}.xml`, [drawingXml(pictures)]);
      const images = paths.map((path): Relation => ["image", `../${path}`]);
      await add(`xl/drawings/_rels/drawing${i + 1}.xml.rels`, [relationsXml(images)]);
      relations.push(["drawing", `../drawings/drawing${i + 1}.xml`]);
    }
    if (relations.length > 0) await add(`xl/worksheets/_rels/sheet${i + 1}.xml.rels`, [relationsXml(relations)]);
  }
  await add("xl/styles.xml", [styles.xml()]);
  return zip.end(`${OFFICE}.spreadsheetml.sheet`);
}
