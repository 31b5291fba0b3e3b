import {
  asInteger,
  asText,
  cannotUse,
  checkLength,
  isNumber,
  isTruthy,
  isTuple,
  itemsOf,
  joinItems,
  toStr,
  tuple,
  type Datum,
} from "./values.ts";

/** How many arguments it takes at most, and what it does. */
type Helper = [most: number, apply: (subject: Datum, ...rest: Datum[]) => Datum];

function replaced(text: string, from: string, to: string): string {
  if (from === "") return cannotUse("replace with empty text");
  return joinItems(text.split(from), to);
}

function mapping(value: Datum): Map<string, Datum> {
  return value instanceof Map ? value : cannotUse("something else where a mapping is needed");
}

function at(value: Datum, index: number): Datum {
  const item = itemsOf(value).at(index);
  return item === undefined ? cannotUse("an item that its list does not have") : item;
}

function toInteger(value: Datum): bigint {
  if (typeof value === "number" && Number.isFinite(value)) return BigInt(Math.trunc(value));
  return typeof value === "string" && /^-?\d{1,38}$/.test(value) ? BigInt(value) : asInteger(value);
}

function append(list: Datum, item: Datum): null {
  if (!Array.isArray(list) || isTuple(list)) return cannotUse("append on something other than a list");
  checkLength(list.push(item));
  return null;
}

const same: Helper = [0, (value) => value];
const length: Helper = [0, (value) => BigInt(itemsOf(value).length)];
const lower: Helper = [0, (value) => toStr(value).toLowerCase()];
const upper: Helper = [0, (value) => toStr(value).toUpperCase()];
const trim: Helper = [0, (value) => toStr(value).trim()];
const replace: Helper = [2, (value, from, to) => replaced(toStr(value), asText(from), asText(to))];
const items: Helper = [0, (value) => [...mapping(value)].map(tuple)];

const FILTERS = new Map<string, Helper>(
  Object.entries<Helper>({
    ...{ as_text: same, as_bool: same, as_native: same, as_number: same },
    ...{ length, count: length, lower, upper, trim, replace, items },
    string: [0, toStr],
    int: [0, toInteger],
    list: [0, (value) => [...itemsOf(value)]],
    first: [0, (value) => at(value, 0)],
    last: [0, (value) => at(value, -1)],
    join: [1, (value, separator = "") => joinItems(itemsOf(value), asText(separator))],
  }),
);

const METHODS = new Map<string, Helper>(
  Object.entries<Helper>({
    ...{ lower, upper, strip: trim, replace, items },
    keys: [0, (value) => [...mapping(value).keys()]],
    values: [0, (value) => [...mapping(value).values()]],
    get: [2, (value, key, or = null) => (mapping(value).has(asText(key)) ? memberOf(value, key) : or)],
    append: [1, append],
    join: [1, (separator, list) => joinItems(itemsOf(list), asText(separator), asText)],
    split: [1, (value, by) => asText(value).split(isTruthy(by) ? asText(by) : cannotUse("split without a separator"))],
    startswith: [1, (value, start) => asText(value).startsWith(asText(start))],
    endswith: [1, (value, end) => asText(value).endsWith(asText(end))],
  }),
);

export function isMethod(name: string): boolean {
  return METHODS.has(name);
}

export function applyHelper(kind: "filter" | "method", name: string, subject: Datum, rest: Datum[]): Datum {
  const [most, apply] = (kind === "filter" ? FILTERS : METHODS).get(name) ?? cannotUse(`the ${kind} ${name}`);
  return rest.length > most ? cannotUse(`the ${kind} ${name} with more arguments`) : apply(subject, ...rest);
}

export function passesTest(name: string, value: Datum): boolean {
  if (name === "none") return value === null;
  if (name === "string") return typeof value === "string";
  if (name === "mapping") return value instanceof Map;
  if (name === "number") return isNumber(value) || typeof value === "boolean";
  if (name === "true" || name === "false") return value === (name === "true");
  if (name === "even" || name === "odd") return (asInteger(value) % 2n === 0n) === (name === "even");
  return cannotUse(`the test "${name}"`);
}

export function range(bounds: Datum[]): Datum[] {
  const numbers = bounds.map(asInteger);
  const [start, stop, step = 1n] = numbers.length === 1 ? [0n, ...numbers] : numbers;
  if (numbers.length === 0 || numbers.length > 3 || step === 0n) return cannotUse("range() with wrong arguments");
  const count = (stop - start + step - (step > 0n ? 1n : -1n)) / step;
  checkLength(count);
  return Array.from({ length: Math.max(0, Number(count)) }, (_, index) => start + BigInt(index) * step);
}

export function memberOf(whole: Datum, key: Datum): Datum {
  if (typeof key === "bigint" && !(whole instanceof Map)) return at(whole, Number(key));
  const member = whole instanceof Map ? whole.get(asText(key)) : undefined;
  return member === undefined ? cannotUse(`the attribute ${toStr(key)}`) : member;
}
