import type { DbtFunction } from "./expressions.ts";

/** A template needs something that is not done here. The message completes "It cannot run, because …". */
export class Unsupported extends Error {
  /** The macros in which it arose, the innermost first. */
  readonly macros: string[] = [];
}

/** A template has used up its steps, its depth or its room. */
export class Exhausted extends Unsupported {}

/** A Python value. An int is a bigint, so a number is always a float. */
export type Datum = string | bigint | number | boolean | null | Datum[] | Mapping | DbtFunction | Instance | Undefined;

export type Mapping = Map<string | bigint, Datum>;

/** What Jinja would render as nothing. A template may test it or give it a default, and no more. */
export class Undefined {
  readonly what: string;

  constructor(what: string) {
    this.what = what;
  }
}

/** What is meant to be written as nothing, such as the value of `a if b` where `b` is false. */
export const OMITTED = new Undefined("a value that an if has left unset");

/** A Python object, such as `target` or a relation. It may have attributes in dbt that it lacks here. */
export class Instance {
  readonly label: string;
  readonly attribute: (name: string) => Datum | undefined;
  text?: string;
  call?: DbtFunction;
  /** A namespace's, which `set` may change. */
  fields?: Mapping;

  constructor(label: string, attribute: Instance["attribute"], more: Pick<Instance, "text" | "call" | "fields"> = {}) {
    this.label = label;
    this.attribute = attribute;
    Object.assign(this, more);
  }
}

/** An object whose attributes are worked out when they are read. */
export function instance(
  label: string,
  attributes: Record<string, () => Datum | undefined>,
  more?: Pick<Instance, "text" | "call">,
): Instance {
  return new Instance(label, (name) => (Object.hasOwn(attributes, name) ? attributes[name]() : undefined), more);
}

/** Noncharacters of Unicode, between which a text holds a placeholder. */
export const PLACEHOLDER = /\uFDD0([^\uFDD1]*)\uFDD1/g;

/** Stands for text that is known only after rendering, such as a table's name. It can be passed on, but not examined. */
export function placeholder(key: string): string {
  return `\uFDD0${key}\uFDD1`;
}

function hasPlaceholder(text: string): boolean {
  return text.includes("\uFDD0");
}

/** No text, list or loop may be longer. */
const LONGEST = 400_000;

export function checkLength(length: number | bigint): void {
  if (length > LONGEST) throw new Exhausted("its template makes too much text");
}

/** In steps. Whatever takes a value works in proportion to its size, and a list may hold one long text many times. */
export function weightOf(value: Datum): number {
  if (!Array.isArray(value))
    return typeof value === "string" ? value.length / 32 : value instanceof Map ? value.size / 8 : 0;
  const sizeOf = (item: Datum): number => (typeof item === "string" || Array.isArray(item) ? item.length : 0);
  return value.reduce<number>((sum, item) => sum + 1 / 8 + sizeOf(item) / 256, 0);
}

export function cannotUse(what: string): never {
  throw new Unsupported(`it uses ${what}`);
}

export function defined(value: Datum): Datum {
  return value instanceof Undefined ? cannotUse(value.what) : value;
}

/** The cause, with the macro in which it lies and the one through which the template got there. */
export function causeOf({ message, macros }: Unsupported): string {
  if (macros.length === 0) return message;
  const [inner, outer] = [macros[0], macros[macros.length - 1]];
  return `${message} (in the macro ${inner}${outer === inner ? "" : `, by way of ${outer}`})`;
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
  if (value instanceof Undefined) return false;
  if (Array.isArray(value)) return value.length > 0 || isSpent.has(value);
  return value instanceof Map ? value.size > 0 : Boolean(value);
}

export function isNumber(value: Datum): value is bigint | number {
  return typeof value === "bigint" || typeof value === "number";
}

/** Text that is only passed on, and so may hold placeholders. */
export function asAnyText(value: Datum): string {
  const given = defined(value);
  return typeof given === "string" ? given : cannotUse("something else where text is needed");
}

export function asText(value: Datum): string {
  const text = asAnyText(value);
  return hasPlaceholder(text) ? cannotUse("the letters of a table's name in the warehouse") : text;
}

export function asMapping(value: Datum): Mapping {
  const given = defined(value);
  return given instanceof Map ? given : cannotUse("something else where a mapping is needed");
}

export function asKey(value: Datum): string | bigint {
  return typeof value === "bigint" ? value : asText(value);
}

export function asInteger(value: Datum): bigint {
  return typeof value === "bigint" ? value : cannotUse("something else where a whole number is needed");
}

const isSpent = new WeakMap<Datum[], boolean>();

/** What `map`, `select` and their kin give. In Python it is true even when empty, and reading it uses it up. */
export function generator(items: Datum[]): Datum[] {
  isSpent.set(items, false);
  return items;
}

export function itemsOf(value: Datum): Datum[] {
  if (Array.isArray(value)) {
    if (!isSpent.has(value)) return value;
    if (isSpent.get(value)) return cannotUse("a filter's result twice, though without | list it can be read only once");
    isSpent.set(value, true);
    return [...value];
  }
  if (value instanceof Map) return [...value.keys()];
  return typeof defined(value) === "string"
    ? Array.from(asText(value))
    : cannotUse("something else where a list is needed");
}

const tuples = new WeakSet<Datum[]>();

export function tuple(items: Datum[]): Datum[] {
  tuples.add(items);
  return items;
}

export function isTuple(items: Datum[]): boolean {
  return tuples.has(items);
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
