/** A template needs something that is not done here. The message completes "It cannot run, because …". */
export class Unsupported extends Error {}

/** A Python value. An int is a bigint, so a number is always a float. */
export type Datum = string | bigint | number | boolean | null | Datum[] | Map<string, Datum> | Relation;

/** What `ref()` and `source()` return. It can only be written out, since its text differs from a warehouse's. */
export class Relation {
  readonly id: string;

  constructor(id: string) {
    this.id = id;
  }
}

/** No text, list or loop may be longer. */
const LONGEST = 400_000;

export function checkLength(length: number | bigint): void {
  if (length > LONGEST) throw new Unsupported("its template makes too much text");
}

export function cannotUse(what: string): never {
  throw new Unsupported(`it uses ${what}`);
}

/** The result, or else why there is none. */
export function orUnsupported<Result>(work: () => Result): Result | Unsupported {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unsupported) return error;
    throw error;
  }
}

export function isTruthy(value: Datum): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return value instanceof Map ? value.size > 0 : Boolean(value);
}

export function isNumber(value: Datum): value is bigint | number {
  return typeof value === "bigint" || typeof value === "number";
}

export function asText(value: Datum): string {
  return typeof value === "string" ? value : cannotUse("something else where text is needed");
}

export function asInteger(value: Datum): bigint {
  return typeof value === "bigint" ? value : cannotUse("something else where a whole number is needed");
}

export function itemsOf(value: Datum): Datum[] {
  if (Array.isArray(value)) return value;
  if (value instanceof Map) return [...value.keys()];
  return typeof value === "string" ? Array.from(value) : cannotUse("something else where a list is needed");
}

const tuples = new WeakSet<Datum[]>();

export function tuple(items: Datum[]): Datum[] {
  tuples.add(items);
  return items;
}

export function isTuple(items: Datum[]): boolean {
  return tuples.has(items);
}

/** As Python's `str`. */
export function toStr(value: Datum): string {
  if (!Array.isArray(value)) return scalarText(value);
  const items = joinItems(value, ", ", (item) => {
    if (typeof item !== "string") return scalarText(item);
    return /['\\\p{C}]|[^\S ]/u.test(item) ? cannotUse("a list of text with quotes or escapes as SQL") : `'${item}'`;
  });
  return isTuple(value) ? `(${items}${value.length === 1 ? "," : ""})` : `[${items}]`;
}

export function joinItems(items: Datum[], separator: string, spell = toStr): string {
  let text = "";
  for (const [index, item] of items.entries()) {
    text += (index > 0 ? separator : "") + spell(item);
    checkLength(text.length);
  }
  return text;
}

function scalarText(value: Datum): string {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "number") return floatText(value);
  if (value instanceof Relation) return cannotUse("the result of ref() or source() as text");
  return typeof value === "object" ? cannotUse("a mapping or nested list as SQL") : String(value);
}

function floatText(value: number): string {
  if (!Number.isFinite(value)) return cannotUse("a number that is not finite");
  const size = Math.abs(value);
  if (size >= 1e16 || (size > 0 && size < 1e-4)) return value.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
  return `${Object.is(value, -0) ? "-" : ""}${value}${Number.isInteger(value) ? ".0" : ""}`;
}

/** A value from YAML. `spend` bounds the work, as anchors can repeat a list without end. */
export function fromData(data: unknown, spend: (steps: number) => void): Datum {
  spend(1);
  if (Array.isArray(data)) return data.map((item) => fromData(item, spend));
  if (typeof data === "string" || typeof data === "bigint" || typeof data === "number" || typeof data === "boolean")
    return data;
  if (typeof data !== "object" || data === null) return null;
  return new Map(
    Object.entries(data).map(([key, item]) => {
      // An object reorders such keys, and forgets that they were numbers.
      if (/^\d+$/.test(key)) cannotUse("a mapping whose keys are numbers");
      return [key, fromData(item, spend)];
    }),
  );
}
