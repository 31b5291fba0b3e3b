import { quoteName } from "./names.ts";
import { tokenize } from "./tokens.ts";

export const WIDEST_DECIMAL = 38;

/** The digits that a type holds before and after its point. */
export interface Precision {
  whole: number;
  scale: number;
}

/** A type of DuckDB's, taken apart as far as its numbers go. */
export type SqlType =
  | ({ kind: "exact"; text: string } & Precision)
  | { kind: "list"; element: SqlType; brackets: string }
  | { kind: "struct"; fields: StructField[] }
  | { kind: "map"; key: SqlType; value: SqlType }
  | { kind: "other"; text: string };

export interface StructField {
  /** Absent in a row, such as `(a, b)`. */
  name?: string;
  type: SqlType;
}

const WHOLE_DIGITS = new Map(
  Object.entries({ TINYINT: 3, SMALLINT: 5, INTEGER: 10, BIGINT: 19, HUGEINT: 39 }).flatMap(([name, digits]) => [
    [name, digits],
    [`U${name}`, name === "BIGINT" ? 20 : digits],
  ]),
);

/** Undefined for all but whole numbers and decimals. */
export function precisionOf(type: string): Precision | undefined {
  const [, width = WHOLE_DIGITS.get(type), scale = 0] = /^DECIMAL\((\d+),(\d+)\)$/.exec(type) ?? [];
  return width === undefined ? undefined : { whole: Number(width) - Number(scale), scale: Number(scale) };
}

export function decimalType(whole: number, scale: number): SqlType {
  const width = Math.min(whole + scale, WIDEST_DECIMAL);
  return { kind: "exact", text: `DECIMAL(${width},${scale})`, whole: width - scale, scale };
}

/** Reads types as DuckDB spells them, with commas between, up to the end or a bracket that closes the list. */
export function readTypes(text: string): SqlType[] {
  const tokens = tokenize(text);
  let at = 0;
  const isAt = (...keys: string[]): boolean => keys.includes(tokens[at]?.key);

  function list<T>(read: () => T): T[] {
    const items = [read()];
    while (tokens[at++]?.key === ",") items.push(read());
    return items;
  }

  function field(): StructField {
    const next = tokens[at + 1];
    const isNamed = next?.kind === "quoted" || (next?.kind === "word" && !["with", "collate"].includes(next.key));
    return { name: isNamed ? tokens[at++].value : undefined, type: type() };
  }

  function element(): SqlType {
    const { key, start } = tokens[at];
    if (key === "struct" || key === "map") {
      at += 2;
      if (key === "struct") return { kind: "struct", fields: list(field) };
      const [keys, values] = list(type);
      return { kind: "map", key: keys, value: values };
    }
    for (let depth = 0; at < tokens.length && (depth > 0 || !isAt(",", ")", "[")); at++) {
      if (isAt("(", ")")) depth += isAt("(") ? 1 : -1;
    }
    const spelled = text.slice(start, tokens[at - 1].end);
    const digits = precisionOf(spelled);
    return digits ? { kind: "exact", text: spelled, ...digits } : { kind: "other", text: spelled };
  }

  function type(): SqlType {
    let found = element();
    while (isAt("[")) {
      const size = tokens[at + 1].kind === "number" ? tokens[++at].text : "";
      at += 2;
      found = { kind: "list", element: found, brackets: `[${size}]` };
    }
    return found;
  }

  return list(type);
}

export function spellType(type: SqlType): string {
  switch (type.kind) {
    case "list":
      return spellType(type.element) + type.brackets;
    case "map":
      return `MAP(${spellType(type.key)}, ${spellType(type.value)})`;
    case "struct": {
      // A cast has to name the fields of a row.
      const fields = type.fields.map(({ name, type }, i) => `${quoteName(name ?? `v${i + 1}`)} ${spellType(type)}`);
      return `STRUCT(${fields.join(", ")})`;
    }
    default:
      return type.text;
  }
}

/** A number's text without the zeros that end its fraction. A cast to the other's type would round 1.5 to 2. */
export function digitsSql(value: string): string {
  // A DECIMAL with no room for whole digits is spelled ".5".
  const text = String.raw`regexp_replace(${value}::VARCHAR, '^(-?)\.', '\10.')`;
  return String.raw`regexp_replace(${text}, '(\.\d*[1-9])0+$|\.0+$', '\1')`;
}
