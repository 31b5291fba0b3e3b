import type { SchemaElement } from "hyparquet-writer";
import { DAY_MICROS, microsOf } from "../../../model/micros.ts";
import { Refusal } from "../../../model/refusal.ts";
import { isNumericType } from "../../../model/table.ts";
import { valuesOf, type TextColumn } from "../../../model/text-column.ts";
import { oncePerDate, rowCountOf, type Outgoing, type WrittenFile } from "./outgoing.ts";
import { ParquetFile, plainDigits, plainText, plainValues } from "./parquet-file.ts";

interface Encoding {
  element: Omit<SchemaElement, "name">;
  /** Gives undefined where the value does not fit. Text needs none. */
  encode?(text: string): unknown;
}

const TEXT: Encoding = { element: { type: "BYTE_ARRAY", converted_type: "UTF8" } };
const LOCAL_MICROS = { isAdjustedToUTC: false, unit: "MICROS" } as const;

function decimal(precision: number, scale: number): Encoding {
  const storage =
    precision <= 18 ? ({ type: "INT64" } as const) : ({ type: "FIXED_LEN_BYTE_ARRAY", type_length: 16 } as const);
  const limit = 10n ** BigInt(precision);
  return {
    element: { ...storage, converted_type: "DECIMAL", precision, scale },
    // DuckDB spells every decimal place, so the digits are the unscaled value.
    encode: (text) => {
      const unscaled = BigInt(text.replace(".", ""));
      return -limit < unscaled && unscaled < limit ? unscaled : undefined;
    },
  };
}

function encodingOf(type: string): Encoding | undefined {
  const [, precision, scale] = /^DECIMAL\((\d+),(\d+)\)$/.exec(type) ?? [];
  if (precision) return decimal(Number(precision), Number(scale));
  if (/^(U?HUGEINT|UBIGINT)$/.test(type)) return decimal(38, 0);
  if (/^(U?(TINY|SMALL)INT|INTEGER)$/.test(type)) return { element: { type: "INT32" }, encode: Number };
  if (/^(BIGINT|UINTEGER)$/.test(type)) return { element: { type: "INT64" }, encode: BigInt };
  if (type === "DOUBLE" || type === "FLOAT")
    return { element: { type }, encode: (text) => Number(text.replace("inf", "Infinity")) };
  if (type === "BOOLEAN") return { element: { type }, encode: (text) => text === "true" };
  if (type === "TIME") return { element: { type: "INT64", logical_type: { type, ...LOCAL_MICROS } }, encode: microsOf };
  if (/^TIMESTAMP(_S|_MS)?$/.test(type)) {
    return { element: { type: "INT64", logical_type: { type: "TIMESTAMP", ...LOCAL_MICROS } }, encode: microsOf };
  }
  if (type !== "DATE") return type === "VARCHAR" ? TEXT : undefined;
  return {
    element: { type: "INT32", converted_type: "DATE" },
    encode: oncePerDate(type, (text) => {
      const micros = microsOf(text);
      return micros === undefined ? undefined : Number(micros / DAY_MICROS);
    }),
  };
}

function refuse(name: string, text: string): never {
  throw new Refusal(
    "cannot-export",
    `${name} holds ${text}, which its Parquet type cannot. Cast the column to VARCHAR, or save as csv.`,
  );
}

export async function writeParquet({ columns, batches }: Outgoing): Promise<WrittenFile> {
  const encodings = columns.map(({ type }) => encodingOf(type) ?? TEXT);
  const fields = columns.map(({ name }, i): SchemaElement => ({
    name,
    repetition_type: "OPTIONAL",
    ...encodings[i].element,
  }));
  const file = new ParquetFile(fields);

  function plain(column: TextColumn, i: number): Uint8Array {
    const { encode } = encodings[i];
    if (!encode) return plainText(column);
    const digits = fields[i].type === "INT64" && isNumericType(columns[i].type) && plainDigits(column);
    if (digits) return digits;
    const values: unknown[] = [];
    for (const text of valuesOf(column)) if (text !== null) values.push(encode(text) ?? refuse(columns[i].name, text));
    return plainValues(fields[i], values);
  }

  for await (const batch of batches) {
    file.addRowGroup(
      rowCountOf(batch),
      batch.map((column, i) => ({ present: column.present, plain: plain(column, i) })),
    );
  }
  const asText = columns.filter(({ type }) => !encodingOf(type));
  return {
    blob: await file.end(),
    remarks: asText.map(({ name, type }) => `${name} (${type}) is saved as text.`),
  };
}
