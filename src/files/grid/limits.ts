import { Refusal } from "../../model/refusal.ts";

const MAX_FILE_BYTES = 500 * 1024 * 1024;
const MAX_INFLATED_BYTES = 2 * 1024 ** 3;
export const MAX_COLUMNS = 16_384;
/** Rows times columns, empty cells included: about what the engine's memory holds. */
export const MAX_TABLE_CELLS = 200_000_000;
export const MAX_TEXT_BYTES = 1024 * 1024 * 1024;

export function tooLarge(fileName: string, cause: string): Refusal {
  return new Refusal(
    "file-too-large",
    `${fileName} is too large: ${cause}. Split it, or export only the part you need.`,
  );
}

export function checkFileSize(fileName: string, size: number): void {
  if (size <= MAX_FILE_BYTES) return;
  throw tooLarge(fileName, `it has ${Math.ceil(size / 1024 / 1024)} MB, and the limit is 500 MB a file`);
}

export function checkInflatedSize(fileName: string, size: number): void {
  if (size > MAX_INFLATED_BYTES) throw tooLarge(fileName, "it unpacks to more than 2 GB");
}

export function checkColumnCount(fileName: string, columns: number): void {
  if (columns > MAX_COLUMNS) throw tooLarge(fileName, "it has more columns than the limit of 16,384");
}

export function emptyFile(fileName: string): Refusal {
  return new Refusal("empty-file", `${fileName} is empty. Export it again, and check that it holds the rows.`);
}
