import { Refusal } from "../../model/refusal.ts";
import type { FileGrid, KnownEncoding, ReadOptions } from "../grid/file-grid.ts";
import { checkFileSize } from "../grid/limits.ts";
import { sheetGrid } from "../grid/sheet-grid.ts";
import type { Workbook } from "../grid/sheet.ts";
import { passwordProtected, refusingDamage } from "../grid/unreadable.ts";
import { decodeMarkup } from "../text/encoding.ts";
import type { Inflate } from "../workbook/inflate.ts";
import { withExtras } from "../workbook/sheet-builder.ts";
import { checkEntries, zipEntries, type ZipEntry } from "../workbook/zip.ts";
import { CompoundFile, holdsEncryptedWorkbook } from "./legacy/compound-file.ts";

/** A file of no known format yet. Where it is a zip or a compound file, its parts tell what it holds. */
export interface RawFile {
  name: string;
  bytes: Uint8Array;
  /** The first bytes, each read as one character. */
  head: string;
  /** Their names, in small letters. */
  parts: string[];
  zip?: ZipEntry[];
  isCompound?: boolean;
  /** The part of a compound file that is a workbook. */
  stream?: Uint8Array;
  inflate?: Inflate;
}

export interface OpenFile {
  /** Absent where the format has no sheets. Such a file is read only once, since scanning overwrites its bytes. */
  workbook?: Workbook;
  read(sheet: string | null, options: ReadOptions): Promise<FileGrid>;
}

export async function bytesOf(file: Blob, name: string): Promise<Uint8Array<ArrayBuffer>> {
  checkFileSize(name, file.size);
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch (cause) {
    const message = `${name} could not be opened: it is a folder, or has moved or changed since it was picked. Pick the file again.`;
    throw new Refusal("unreadable-file", message, { cause });
  }
}

export async function rawFile(bytes: Uint8Array, name: string, inflate?: Inflate): Promise<RawFile> {
  const file = { name, bytes, head: String.fromCharCode(...bytes.subarray(0, 8192)), parts: [], inflate };
  if (["PK\x03\x04", "PK\x05\x06"].includes(file.head.slice(0, 4))) {
    const zip = await zipEntries(bytes);
    const parts = zip.map((entry) => entry.name);
    if (parts.includes("encrypted-package")) throw passwordProtected(name);
    return { ...file, zip, parts };
  }
  if (!file.head.startsWith("\xd0\xcf\x11\xe0")) return file;
  if (holdsEncryptedWorkbook(bytes)) throw passwordProtected(name);
  const compound = new CompoundFile(bytes);
  return {
    ...file,
    isCompound: true,
    parts: compound.names,
    stream: compound.read("workbook") ?? compound.read("book"),
  };
}

export function ofRows(
  { bytes, name }: RawFile,
  read: (bytes: Uint8Array, name: string, options: ReadOptions) => FileGrid | Promise<FileGrid>,
): OpenFile {
  return { read: (_, options) => refusingDamage(name, async () => read(bytes, name, options)) };
}

export function ofSheets({ name, parts }: RawFile, workbook: Workbook): OpenFile {
  return {
    workbook: withExtras(workbook, parts),
    async read(sheet, { onProgress }) {
      return { grid: sheetGrid(await workbook.readSheet(sheet ?? "", onProgress), name), notices: [] };
    },
  };
}

export async function ofZip(
  file: RawFile,
  open: (entries: ZipEntry[], name: string, inflate?: Inflate) => Promise<Workbook>,
): Promise<OpenFile> {
  const { zip = [], name, inflate } = file;
  checkEntries(zip, name);
  return ofSheets(file, await open(zip, name, inflate));
}

/** A workbook that is one XML document. Unless it is plain UTF-8, it is read again in an encoding that is chosen later. */
export function ofXmlSheets(
  file: RawFile,
  open: (utf8: Uint8Array, name: string) => Workbook,
  known?: KnownEncoding,
): OpenFile {
  const { utf8, encoding, notices } = decodeMarkup(file.bytes, file.name, known ?? {});
  const opened = ofSheets(file, open(utf8, file.name));
  if (notices.length === 0) return opened;
  const read: OpenFile["read"] = async (sheet, options) =>
    !known && Object.values(options.encoding).some(Boolean)
      ? refusingDamage(file.name, async () => ofXmlSheets(file, open, options.encoding).read(sheet, options))
      : { ...(await opened.read(sheet, options)), text: { encoding, delimiter: "" }, notices };
  return { ...opened, read };
}
