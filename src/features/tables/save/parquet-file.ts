import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import { writePageHeader } from "hyparquet-writer/src/datapage.js";
import { writeRleBitPackedHybrid } from "hyparquet-writer/src/encoding.js";
import { writePlain } from "hyparquet-writer/src/plain.js";
import { snappyCompress } from "hyparquet-writer/src/snappy.js";
import { unconvert } from "hyparquet-writer/src/unconvert.js";
import type { TextColumn } from "../../../model/text-column.ts";

// The library's own `write` needs an object for each text and goes over every value six times, so its parts are used.

type ColumnChunk = ParquetWriter["row_groups"][number]["columns"][number];

/** One column of a row group. */
interface Page {
  /** For each row, 0 if it is NULL and otherwise 1. */
  present: Uint8Array;
  /** The other values, in Parquet's PLAIN encoding. */
  plain: Uint8Array;
}

export function plainValues(field: SchemaElement, values: unknown[]): Uint8Array {
  const { type = "BYTE_ARRAY", type_length: length } = field;
  const plain = new ByteWriter(values.length * (length ?? 8));
  writePlain(plain, length ? unconvert(field, values) : values, type, length);
  return plain.getBytes();
}

/** Each text follows its length. */
export function plainText({ bytes, offsets, present }: TextColumn): Uint8Array {
  const plain = new Uint8Array(bytes.length + 4 * present.length);
  const view = new DataView(plain.buffer);
  let end = 0;
  for (let row = 0; row < present.length; row++) {
    if (!present[row]) continue;
    view.setUint32(end, offsets[row + 1] - offsets[row], true);
    end += 4;
    for (let at = offsets[row], stop = offsets[row + 1]; at < stop; at++) plain[end++] = bytes[at];
  }
  return plain.subarray(0, end);
}

/** A double holds this many digits exactly. */
const EXACT_DIGITS = 15;
const [MINUS, ZERO] = new TextEncoder().encode("-0");

/** Numbers without their point as INT64, with no BigInt for each. Undefined where one is too long for that. */
export function plainDigits({ bytes, offsets, present }: TextColumn): Uint8Array | undefined {
  const plain = new DataView(new ArrayBuffer(8 * present.length));
  let end = 0;
  for (let row = 0; row < present.length; row++) {
    if (!present[row]) continue;
    const start = offsets[row];
    const stop = offsets[row + 1];
    if (stop - start > EXACT_DIGITS) return undefined;
    let number = 0;
    for (let at = start; at < stop; at++) if (bytes[at] >= ZERO) number = number * 10 + (bytes[at] - ZERO);
    if (bytes[start] === MINUS) number = -number;
    plain.setInt32(end, number | 0, true);
    plain.setInt32(end + 4, Math.floor(number / 2 ** 32), true);
    end += 8;
  }
  return new Uint8Array(plain.buffer, 0, end);
}

/** Writes a flat table of optional columns into Blobs, which the browser may keep on disk. */
export class ParquetFile {
  readonly #fields: readonly SchemaElement[];
  readonly #bytes = new ByteWriter();
  readonly #writer: ParquetWriter;
  readonly #parts: Blob[] = [];

  constructor(fields: readonly SchemaElement[]) {
    this.#fields = fields;
    const schema = [{ name: "root", num_children: fields.length }, ...fields];
    this.#writer = new ParquetWriter({ writer: this.#bytes, schema });
  }

  addRowGroup(rowCount: number, pages: readonly Page[]): void {
    const columns = pages.map((page, i) => this.#writeChunk(this.#fields[i], page));
    const size = columns.reduce((sum, { meta_data }) => sum + (meta_data?.total_uncompressed_size ?? 0n), 0n);
    this.#writer.row_groups.push({ columns, total_byte_size: size, num_rows: BigInt(rowCount) });
    this.#writer.num_rows += BigInt(rowCount);
    this.#flush();
  }

  async end(): Promise<Blob> {
    await this.#writer.finish();
    this.#flush();
    return new Blob(this.#parts, { type: "application/vnd.apache.parquet" });
  }

  #writeChunk({ name, type = "BYTE_ARRAY" }: SchemaElement, { present, plain }: Page): ColumnChunk {
    const bytes = this.#bytes;
    const start = bytes.offset;
    const levels = new ByteWriter();
    writeRleBitPackedHybrid(levels, present, 1);
    const compressed = snappyCompress(plain);
    let nulls = present.length;
    for (const each of present) nulls -= each;
    writePageHeader(bytes, {
      type: "DATA_PAGE_V2",
      uncompressed_page_size: levels.offset + plain.length,
      compressed_page_size: levels.offset + compressed.length,
      data_page_header_v2: {
        num_values: present.length,
        num_nulls: nulls,
        num_rows: present.length,
        encoding: "PLAIN",
        definition_levels_byte_length: levels.offset,
        repetition_levels_byte_length: 0,
        is_compressed: true,
      },
    });
    bytes.appendBytes(levels.getBytes());
    bytes.appendBytes(compressed);
    const size = bytes.offset - start;
    return {
      file_offset: BigInt(start),
      meta_data: {
        type,
        encodings: ["PLAIN", "RLE"],
        path_in_schema: [name],
        codec: "SNAPPY",
        num_values: BigInt(present.length),
        total_compressed_size: BigInt(size),
        total_uncompressed_size: BigInt(size - compressed.length + plain.length),
        data_page_offset: BigInt(start),
      },
    };
  }

  #flush(): void {
    this.#parts.push(new Blob([this.#bytes.getBytes()]));
    this.#bytes.index = 0;
  }
}
