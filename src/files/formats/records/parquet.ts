import { parquetMetadata, parquetRead, parquetSchema, type FileMetaData, type SchemaTree } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { Refusal } from "../../../model/refusal.ts";
import { counted } from "../../../model/wording.ts";
import type { FileGrid, ReadOptions } from "../../grid/file-grid.ts";
import { GridBuilder, nestedNotices } from "../../grid/grid-builder.ts";
import { checkColumnCount, checkInflatedSize, MAX_TABLE_CELLS, tooLarge } from "../../grid/limits.ts";
import { CellKind } from "../../grid/sheet.ts";
import { CUT_SHORT, Damage, throughLibrary, unsupported } from "../../grid/unreadable.ts";
import { TEXT } from "../../typing/column/column-type.ts";
import { nestedJson } from "./parquet-nested.ts";
import { isUtc, leafOf, type Leaf } from "./parquet-values.ts";

/** A column of nulls has an empty page, on which the LZ4 decoder fails. */
const decompressors = Object.fromEntries(
  Object.entries(compressors).map(([codec, decompress]) => [
    codec,
    (input: Uint8Array, size: number): Uint8Array => (size === 0 ? new Uint8Array(0) : decompress(input, size)),
  ]),
);

const isNested = ({ children, element }: SchemaTree): boolean =>
  children.length > 0 || element.repetition_type === "REPEATED";

function checkEnding(bytes: Uint8Array, fileName: string): void {
  const ending = String.fromCharCode(...bytes.subarray(-4));
  if (ending === "PARE") {
    throw new Refusal(
      "password-protected",
      `${fileName} is an encrypted Parquet file. Export it without encryption, and add that.`,
    );
  }
  if (ending !== "PAR1") throw new Damage(CUT_SHORT);
}

/** From the footer alone, before any value is unpacked. */
function checkContents(
  { row_groups: groups, num_rows, schema }: FileMetaData,
  names: string[],
  fileName: string,
): void {
  checkColumnCount(fileName, names.length);
  const rows = groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  if (rows !== Number(num_rows)) throw new Damage("its counts of rows disagree");
  if (rows * Math.max(1, names.length) > MAX_TABLE_CELLS) {
    const size = `${counted(rows, "row")} of ${counted(names.length, "column")}`;
    throw tooLarge(fileName, `it has ${size}, and the limit is ${counted(MAX_TABLE_CELLS, "cell")}`);
  }
  const chunks = groups.flatMap((group) => group.columns);
  checkInflatedSize(
    fileName,
    chunks.reduce((sum, chunk) => sum + Number(chunk.meta_data?.total_uncompressed_size), 0),
  );
  if (new Set(names).size < names.length) throw new Damage("two of its columns have the same name");
  const variant = schema.find((element) => element.logical_type?.type === "VARIANT");
  if (variant)
    throw unsupported(
      fileName,
      `a Parquet file with a variant column (${variant.name})`,
      "Export that column as text.",
    );
}

/** Without annotations hyparquet gives values as stored. With them it would pass decimals through a double. */
function withoutAnnotations(metadata: FileMetaData): FileMetaData {
  const schema = metadata.schema.map((element) =>
    element.logical_type?.type === "FLOAT16"
      ? element
      : { ...element, converted_type: undefined, logical_type: undefined },
  );
  return { ...metadata, schema };
}

function addRow(builder: GridBuilder, leaves: Leaf[], nested: boolean[], values: unknown[]): void {
  leaves.forEach(({ kind, spell }, at) => {
    const value = values[at];
    if (value === undefined && !nested[at]) throw new Damage("one of its columns lacks values");
    if (value === null || value === undefined) return;
    const isNoNumber = typeof value === "number" && !Number.isFinite(value);
    builder.add(at + 1, isNoNumber ? CellKind.Error : kind, spell(value));
  });
}

/** A record's row is its place in the file, from 1. */
export async function readParquet(bytes: Uint8Array, fileName: string, { onProgress }: ReadOptions): Promise<FileGrid> {
  checkEnding(bytes, fileName);
  const annotated = await throughLibrary(() => parquetMetadata(bytes, { geoparquet: false }));
  const { children } = await throughLibrary(() => parquetSchema(annotated));
  const names = children.map(({ element }) => element.name ?? "");
  checkContents(annotated, names, fileName);
  const nested = children.map(isNested);
  const leaves = children.map((node, at): Leaf =>
    nested[at] ? { type: TEXT, kind: CellKind.Text, spell: nestedJson(node) } : leafOf(node.element),
  );

  const source = {
    file: {
      byteLength: bytes.length,
      slice: (start: number, end?: number): ArrayBuffer => new Uint8Array(bytes.subarray(start, end)).buffer,
    },
    metadata: withoutAnnotations(annotated),
    parsers: { timestampFromNanoseconds: (nanoseconds: bigint): bigint => nanoseconds },
    utf8: false,
    compressors: decompressors,
  };
  const builder = new GridBuilder(fileName);
  let row = 0;
  for (const group of annotated.row_groups.filter(({ num_rows }) => num_rows > 0)) {
    const rowEnd = row + Number(group.num_rows);
    await throughLibrary(() =>
      parquetRead({
        ...source,
        columns: names,
        rowStart: row,
        rowEnd,
        onComplete(records: unknown[][]): void {
          for (const values of records) {
            builder.startRow(++row);
            addRow(builder, leaves, nested, values);
          }
        },
      }),
    );
    if (row !== rowEnd) throw new Damage("its counts of rows disagree");
    onProgress(row / Number(annotated.num_rows));
  }

  const fields = leaves.map(({ type, textBecause }, at) => ({ name: names[at], type: textBecause ? TEXT : type }));
  const notices = leaves.flatMap(({ textBecause }, at) =>
    textBecause ? [{ code: "kept-as-text", message: `${names[at]} is text, since it ${textBecause}.` }] : [],
  );
  const inUtc = names
    .filter((_, at) => isUtc(children[at].element))
    .map((name) => ({ code: "utc-times", message: `${name} is in UTC, so its days and months are UTC's.` }));
  const lists = names.filter((_, at) => nested[at]);
  return { grid: { ...builder.finish(), fields }, notices: [...notices, ...inUtc, ...nestedNotices(lists)] };
}
