import { Refusal } from "../../model/refusal.ts";
import { emptyFile } from "../grid/limits.ts";
import type { Workbook } from "../grid/sheet.ts";
import { passwordProtected } from "../grid/unreadable.ts";
import { withExtras } from "../workbook/extras.ts";
import type { Inflate } from "../workbook/inflate.ts";
import { checkEntries } from "../workbook/package.ts";
import { isEncryptedWorkbook, openXlsx } from "../workbook/xlsx.ts";
import { listZip } from "../workbook/zip.ts";
import { FIND_THE_DATA, SAVE_AS, UNPACK, unsupported } from "./format.ts";
import { CompoundFile } from "./legacy/compound-file.ts";

/** Other programs' files, by the name of a part of their zip or compound file. */
const OTHER_KINDS: [part: RegExp, what: string, wayOut: string][] = [
  [/^(word\/document\d*\.xml|worddocument)$/, "a Word document", FIND_THE_DATA],
  [/^(ppt\/presentation\.xml|powerpoint document)$/, "a PowerPoint presentation", FIND_THE_DATA],
  [/^index\/document\.iwa$/, "a Numbers, Pages or Keynote file", SAVE_AS],
  [/^__properties_version/, "an Outlook message", "Save its attachment, and add that."],
];

function checkKind(names: string[], fileName: string): void {
  const other = OTHER_KINDS.find(([part]) => names.some((name) => part.test(name)));
  if (other) throw unsupported(fileName, other[1], other[2]);
}

export async function openZip(bytes: Uint8Array, fileName: string, inflate?: Inflate): Promise<Workbook> {
  const entries = listZip(bytes);
  const names = entries.map(({ name }) => name);
  if (names.length === 0) throw emptyFile(fileName);
  checkKind(names, fileName);
  if (names.includes("manifest.json") && names.includes("runs.json")) {
    const wayOut = "Choose Open bundle in the workspace menu.";
    throw new Refusal("unsupported-file", `${fileName} is a Whence bundle: a whole workspace, not a table. ${wayOut}`);
  }
  if (names.includes("xl/workbook.bin")) {
    checkEntries(entries, fileName);
    return withExtras(await (await import("./legacy/xlsb.ts")).openXlsb(entries, fileName), names);
  }
  if (names.includes("encrypted-package")) throw passwordProtected(fileName);
  if (names.includes("content.xml")) {
    checkEntries(entries, fileName);
    return withExtras(await (await import("./markup/ods.ts")).openOds(entries, fileName), names);
  }
  if (names.includes("_rels/.rels") || names.includes("xl/workbook.xml")) {
    return withExtras(await openXlsx(bytes, fileName, inflate), names);
  }
  throw unsupported(fileName, "a zip archive of other files", UNPACK);
}

export async function openBiff(stream: Uint8Array, fileName: string): Promise<Workbook> {
  return (await import("./legacy/xls.ts")).openXls(stream, fileName);
}

export async function openCompound(bytes: Uint8Array, fileName: string): Promise<Workbook> {
  if (isEncryptedWorkbook(bytes)) throw passwordProtected(fileName);
  const file = new CompoundFile(bytes);
  const stream = file.read("workbook") ?? file.read("book");
  if (stream) return withExtras(await openBiff(stream, fileName), file.names);
  checkKind(file.names, fileName);
  throw unsupported(fileName, "an Office file with no workbook in it", FIND_THE_DATA);
}
