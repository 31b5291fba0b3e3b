import { zipSync } from "fflate";
import { viewOf } from "../../grid/copy-bytes.ts";
import type { Workbook } from "../../grid/sheet.ts";
import { inflate } from "../../workbook/inflate.ts";
import type { ZipEntry } from "../../workbook/zip.ts";
import { readWithSheetJs, westernFormatId } from "./sheetjs.ts";

const FORMAT = 44;
const STYLE = 47;
const COLUMNS = 60;
const SHEET_DATA = 145;
const HIDDEN = 1;
const UNREAD_PARTS = /^xl\/(media|embeddings|pivotcache|model|printersettings)\//;

/** Each record's type, and where its body starts. */
function* recordsOf(part: Uint8Array): Generator<[type: number, at: number]> {
  let at = 0;
  const next = (): number => {
    let value = 0;
    for (let shift = 0; shift < 28; shift += 7) {
      value |= (part[at] & 127) << shift;
      if (!(part[at++] & 128)) break;
    }
    return value;
  };
  while (at < part.length) {
    const [type, length] = [next(), next()];
    if (at + 4 > part.length) return;
    yield [type, at];
    at += length;
  }
}

function useWesternFormats(styles: Uint8Array): void {
  const view = viewOf(styles);
  const ownFormats = new Set<number>();
  for (const [type, at] of recordsOf(styles)) {
    const id = view.getUint16(at + 2, true);
    if (type === FORMAT) ownFormats.add(view.getUint16(at, true));
    else if (type === STYLE && !ownFormats.has(id)) view.setUint16(at + 2, westernFormatId(id), true);
  }
}

function hasHiddenColumn(sheet: Uint8Array): boolean {
  for (const [type, at] of recordsOf(sheet)) {
    if (type === SHEET_DATA) break;
    if (type === COLUMNS && sheet[at + 16] & HIDDEN) return true;
  }
  return false;
}

async function contentOf(entry: ZipEntry): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  for await (const piece of inflate(entry)) pieces.push(piece);
  return new Uint8Array(await new Blob(pieces as BlobPart[]).arrayBuffer());
}

/** SheetJS checks neither checksums nor sizes, so it is handed the parts already inflated and checked. */
export async function openXlsb(entries: ZipEntry[], fileName: string): Promise<Workbook> {
  const parts = new Map<string, Uint8Array>();
  for (const entry of entries.filter(({ name }) => !UNREAD_PARTS.test(name) && !name.endsWith("/"))) {
    const content = await contentOf(entry);
    if (entry.name === "xl/styles.bin") useWesternFormats(content);
    parts.set(entry.name, content);
  }
  const hidesColumns = [...parts].some(([name, part]) => /worksheets\/[^/]+\.bin$/.test(name) && hasHiddenColumn(part));
  return readWithSheetJs(zipSync(Object.fromEntries(parts), { level: 0 }), fileName, { hidesColumns });
}
