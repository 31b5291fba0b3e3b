import type { SchemaElement } from "hyparquet";
import { CellKind } from "../../grid/sheet.ts";
import { Damage } from "../../grid/unreadable.ts";
import { TEXT } from "../../typing/column/column-type.ts";

/** How to read the physical values of one Parquet column. */
export interface Leaf {
  type: string;
  kind: CellKind;
  spell(value: unknown): string;
  /** Set by `spell` on meeting a value that `type` cannot hold. It completes "… is text, since it". */
  textBecause?: string;
}

const NANOSECONDS = { MILLIS: 1_000_000n, MICROS: 1000n, NANOS: 1n };
const DAY = 86_400_000_000_000n;
const [FIRST_DAY, LAST_DAY] = [-719_162n, 2_932_896n];
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const hex = (bytes: Uint8Array): string => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

function integerOf(value: unknown): bigint {
  if (!(value instanceof Uint8Array)) return BigInt(value as number | bigint);
  if (value.length > 64) throw new Damage("it holds a decimal that never ends");
  return BigInt.asIntN(8 * value.length, BigInt(`0x0${hex(value)}`));
}

function decimalLeaf(precision: number, scale: number): Leaf {
  if (!(scale >= 0 && scale <= precision && precision >= 1 && precision < 200))
    throw new Damage("it has a decimal of no possible size");
  const leaf: Leaf = {
    type: `DECIMAL(${precision},${scale})`,
    kind: CellKind.Number,
    spell(value) {
      const units = integerOf(value);
      const digits = String(units < 0n ? -units : units);
      if (digits.length > precision) leaf.textBecause = "has more digits than its type allows";
      const padded = digits.padStart(scale + 1, "0");
      return (units < 0n ? "-" : "") + (scale ? `${padded.slice(0, -scale)}.${padded.slice(-scale)}` : padded);
    },
  };
  // Its values may still be short enough for a number type, but the file's own type is the promise to keep.
  return precision > 38 ? Object.assign(leaf, { textBecause: "is a decimal of more than 38 digits" }) : leaf;
}

function clockOf(nanoseconds: bigint): string {
  const fraction = String(nanoseconds % 1_000_000_000n)
    .padStart(9, "0")
    .replace(/0+$/, "");
  return new Date(Number(nanoseconds / 1_000_000n)).toISOString().slice(11, 19) + (fraction && `.${fraction}`);
}

function momentLeaf(type: "DATE" | "TIME" | "TIMESTAMP", unit: bigint): Leaf {
  const leaf: Leaf = {
    type,
    kind: type === "TIME" ? CellKind.Time : CellKind.Date,
    spell(value) {
      const moment = integerOf(value) * unit;
      const time = ((moment % DAY) + DAY) % DAY;
      const day = (moment - time) / DAY;
      if (time % 1000n !== 0n) leaf.textBecause = "is more exact than a microsecond";
      if (type === "TIME" && day === 0n) return clockOf(time);
      if (type === "TIME" || day < FIRST_DAY || day > LAST_DAY) {
        leaf.textBecause = type === "TIME" ? "has a time outside the day" : "has a date outside the years 1 to 9999";
        if (type === "TIME") return moment === DAY ? "24:00:00" : String(value);
      }
      const date = new Date(Number(day) * 86_400_000);
      if (Number.isNaN(date.getTime())) return day < 0n ? "-infinity" : "infinity";
      const [dayText] = date.toISOString().split("T");
      return type === "DATE" ? dayText : `${dayText} ${clockOf(time)}`;
    },
  };
  return leaf;
}

/** The shortest digits that stand for the same 32-bit number: 0.1, not 0.10000000149011612. */
function spellFloat(value: unknown): string {
  const candidates = [6, 7, 8, 9].map((digits) => Number((value as number).toPrecision(digits)));
  return String(candidates.find((candidate) => Math.fround(candidate) === value) ?? value);
}

function spellInterval(bytes: Uint8Array): string {
  if (bytes.length !== 12) throw new Damage("it has an interval of the wrong size");
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  return `${view.getUint32(0, true)} months ${view.getUint32(4, true)} days ${view.getUint32(8, true)} milliseconds`;
}

function bytesLeaf(annotation: string | undefined): Leaf {
  const leaf: Leaf = {
    type: TEXT,
    kind: CellKind.Text,
    spell(value) {
      const bytes = value as Uint8Array;
      if (annotation === "UUID") return hex(bytes).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
      if (annotation === "INTERVAL") return spellInterval(bytes);
      try {
        return utf8.decode(bytes);
      } catch {
        leaf.textBecause = "holds binary values, which are written in hexadecimal";
        return `0x${hex(bytes)}`;
      }
    },
  };
  return leaf;
}

/** Without a logical type, the format defines a timestamp as UTC. */
export function isUtc({ converted_type: old, logical_type: logical }: SchemaElement): boolean {
  return logical ? logical.type === "TIMESTAMP" && logical.isAdjustedToUTC : old?.startsWith("TIMESTAMP") === true;
}

export function leafOf({ type, converted_type: old, logical_type: logical, precision, scale }: SchemaElement): Leaf {
  const number = (name: string, spell: Leaf["spell"] = String): Leaf => ({ type: name, kind: CellKind.Number, spell });
  if (logical?.type === "DECIMAL") return decimalLeaf(logical.precision, logical.scale);
  if (old === "DECIMAL") return decimalLeaf(precision ?? 38, scale ?? 0);
  if (logical?.type === "DATE" || old === "DATE") return momentLeaf("DATE", DAY);
  if (logical?.type === "TIME" || logical?.type === "TIMESTAMP")
    return momentLeaf(logical.type, NANOSECONDS[logical.unit]);
  const [, moment, unit] = /^(TIME|TIMESTAMP)_(MILLIS|MICROS)$/.exec(old ?? "") ?? [];
  if (moment) return momentLeaf(moment as "TIME" | "TIMESTAMP", NANOSECONDS[unit as "MILLIS" | "MICROS"]);
  if (type === "INT96") return momentLeaf("TIMESTAMP", 1n);
  if (type === "BOOLEAN") return { type: "BOOLEAN", kind: CellKind.Boolean, spell: String };
  if (type === "DOUBLE" || logical?.type === "FLOAT16") return number("DOUBLE");
  if (type === "FLOAT") return number("DOUBLE", spellFloat);
  if (type !== "INT32" && type !== "INT64") return bytesLeaf(old === "INTERVAL" ? old : logical?.type);
  if (!(logical?.type === "INTEGER" ? !logical.isSigned : old?.startsWith("UINT"))) return number("BIGINT");
  const bits = type === "INT32" ? 32 : 64;
  return number(bits === 32 ? "BIGINT" : "DECIMAL(20,0)", (value) => String(BigInt.asUintN(bits, integerOf(value))));
}
