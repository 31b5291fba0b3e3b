import { isNumericType, type Column, type Value } from "../../../model/table.ts";

export { ungrouped } from "../../../engine/decimal.ts";

/** Text is as a person typed it. A range includes its ends, and an end that is "" is open. */
export type FilterCondition =
  | { kind: "equals" | "contains"; text: string }
  | { kind: "range"; from: string; to: string }
  | { kind: "empty" | "filled" }
  | { kind: "one-of"; values: Value[] };

export interface Filter {
  column: string;
  condition: FilterCondition;
}

/** How a table is looked at. Columns go by name, so that the settings outlast a rerun. */
export interface ViewSettings {
  sort?: { column: string; descending: boolean };
  filters: readonly Filter[];
  find: string;
}

export const AS_STORED: ViewSettings = { filters: [], find: "" };

export function narrows({ filters, find }: ViewSettings): boolean {
  return filters.length > 0 || find !== "";
}

export function isAsStored(settings: ViewSettings): boolean {
  return !settings.sort && !narrows(settings);
}

/** Without what refers to columns that are gone. */
export function fittedTo({ sort, filters, find }: ViewSettings, columns: readonly Column[]): ViewSettings {
  const remains = ({ column }: { column: string }): boolean => columns.some(({ name }) => name === column);
  return { sort: sort && remains(sort) ? sort : undefined, filters: filters.filter(remains), find };
}

/** A column has one filter at most. */
export function withFilter(
  settings: ViewSettings,
  column: string,
  condition: FilterCondition | undefined,
): ViewSettings {
  const others = settings.filters.filter((filter) => filter.column !== column);
  return { ...settings, filters: condition ? [...others, { column, condition }] : others };
}

/** Types that are compared alike. Lists, structs and the rest are compared as the text that they show. */
export type ComparisonKind = "exact" | "float" | "date" | "timestamp" | "time" | "interval" | "boolean" | "text";

const FAMILIES: Record<string, ComparisonKind> = {
  FLOAT: "float",
  DOUBLE: "float",
  DATE: "date",
  TIME: "time",
  INTERVAL: "interval",
  BOOLEAN: "boolean",
};

export function comparisonKind(type: string): ComparisonKind {
  if (Object.hasOwn(FAMILIES, type)) return FAMILIES[type];
  if (isNumericType(type)) return "exact";
  return /^TIMESTAMP(_S|_MS|_NS| WITH TIME ZONE)?$/.test(type) ? "timestamp" : "text";
}
