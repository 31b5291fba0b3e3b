import { sha256Of } from "../model/ids.ts";
import type { Overrides } from "../model/recipe.ts";
import { openFile } from "./formats/formats.ts";
import { bytesOf, type OpenFile } from "./formats/open-file.ts";
import type { FileGrid } from "./grid/file-grid.ts";
import type { FileCopy, FileToRead } from "./reading.ts";
import type { Inflate } from "./workbook/inflate.ts";

/** Once the stored workbooks that are open have this many bytes, they make way for the next. */
const MOST_STORED_BYTES = 32 * 1024 * 1024;

export type ParsedGrid = FileGrid & Pick<FileCopy, "sheets">;
export type StoredFile = Pick<FileToRead, "blob" | "name" | "sha256">;

/** Turns files into grids. A workbook stays open, so that its bytes and shared strings are read once for all its sheets. */
export class FileParser {
  readonly #inflate: Inflate | undefined;
  /** The files of `copy`, by the SHA-256 that their bytes were found to have. One without sheets opens only once. */
  readonly #copies = new Map<string, OpenFile | undefined>();
  /** Stored workbooks of several sheets, by their recorded SHA-256. */
  readonly #stored = new Map<string, OpenFile>();
  #storedBytes = 0;
  /** The grid that was last parsed from a file of `copy`, which is planned again once the person says where it goes. */
  #arrived: { key: string; grid: ParsedGrid } | undefined;

  constructor(inflate: Inflate | undefined) {
    this.#inflate = inflate;
  }

  async copy(file: Blob, name: string): Promise<FileCopy> {
    const bytes = await bytesOf(file, name);
    const opened = await openFile(bytes, name, this.#inflate);
    const [sha256, blob] = await Promise.all([sha256Of(bytes), new Blob([bytes])]);
    this.#copies.set(sha256, opened);
    return { blob, sha256, sheets: opened.workbook?.sheets ?? null };
  }

  async open({ blob, name, sha256 }: StoredFile): Promise<OpenFile> {
    const known = this.#copies.get(sha256) ?? this.#stored.get(sha256);
    if (known) return known;
    if (this.#storedBytes > MOST_STORED_BYTES) this.#closeStored();
    const opened = await openFile(await bytesOf(blob, name), name, this.#inflate);
    if ((opened.workbook?.sheets.length ?? 0) > 1) {
      this.#stored.set(sha256, opened);
      this.#storedBytes += blob.size;
    }
    return opened;
  }

  async parse(file: FileToRead, overrides: Overrides, onProgress: (fraction: number) => void): Promise<ParsedGrid> {
    const encoding = { stored: file.text?.encoding, chosen: overrides.encoding, usual: file.usualEncoding };
    const delimiter = overrides.delimiter ?? (file.text?.delimiter || undefined);
    const key = JSON.stringify([
      file.sha256,
      file.sheet,
      encoding.chosen,
      encoding.stored ?? encoding.usual,
      delimiter,
    ]);
    if (this.#arrived?.key === key) return this.#arrived.grid;
    const hasArrived = this.#copies.has(file.sha256);
    if (hasArrived) this.#arrived = undefined;
    const opened = await this.open(file);
    if (hasArrived && !opened.workbook) this.#copies.set(file.sha256, undefined);
    const options = { encoding, delimiter, recorded: file.recorded === true, onProgress };
    const grid = { ...(await opened.read(file.sheet, options)), sheets: opened.workbook?.sheets ?? null };
    if (hasArrived) this.#arrived = { key, grid };
    return grid;
  }

  close(): void {
    this.#copies.clear();
    this.#closeStored();
    this.#arrived = undefined;
  }

  #closeStored(): void {
    this.#stored.clear();
    this.#storedBytes = 0;
  }
}
