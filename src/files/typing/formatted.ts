import { meaningAt, mentions } from "../grid/meaning.ts";
import { cellsOf } from "../table/table.ts";
import { decimalOf, familyOf, TEXT } from "./column/column-type.ts";
import type { ColumnPart, Profiled } from "./column/part.ts";
import { profileAs } from "./column/profile.ts";

/** Fewer zeros than this line up counts and months as often as they pad a code. */
const SHORTEST_CODE = 4;

/** Codes are text even in a month when each is long enough to need no zero. */
export function hasPaddedCodes({ table, column }: ColumnPart): boolean {
  const { grid } = table;
  const isCode = (cell: number): boolean => (meaningAt(grid, cell)?.zeroPadding ?? 0) >= SHORTEST_CODE;
  return mentions(grid, "zeroPadding") && cellsOf(table, column).some(isCode);
}

function hasElapsedTime({ table, column }: ColumnPart): boolean {
  const { grid } = table;
  return mentions(grid, "elapsed") && cellsOf(table, column).some((cell) => meaningAt(grid, cell)?.elapsed);
}

/**
 * The parts as lengths of time, where a workbook or the saved type says that they are: 37:30 alone could be minutes
 * and seconds, or a verse. A saved type that still holds every value stays.
 */
export function asDurations(parts: ColumnPart[], saved: string): Profiled[] | undefined {
  if (saved !== "INTERVAL" && !parts.some(hasElapsedTime)) return undefined;
  if (saved === TEXT && parts.some(({ recorded }) => recorded)) return undefined;
  const family = familyOf(saved);
  if (family && parts.every(({ profile }) => profile?.family === family)) return undefined;
  const profiled = parts.flatMap((part) => {
    const profile = profileAs(part.table.grid, cellsOf(part.table, part.column), "duration", 0);
    return profile ? [{ ...part, profile }] : [];
  });
  return profiled.length === parts.length ? profiled : undefined;
}

const BIGINT_AS_DECIMAL = { width: 19, scale: 0 };

function commonDecimal(types: string[]): string | undefined {
  const decimals = types.flatMap((type) => (type === "BIGINT" ? BIGINT_AS_DECIMAL : (decimalOf(type) ?? [])));
  if (decimals.length < types.length) return undefined;
  const scale = Math.max(...decimals.map((decimal) => decimal.scale));
  const width = scale + Math.max(...decimals.map((decimal) => decimal.width - decimal.scale));
  return width <= 38 ? `DECIMAL(${width},${scale})` : undefined;
}

/** The type that the files themselves give a column. Undefined where they give none, or disagree: the values then decide. */
export function declaredType(parts: ColumnPart[], saved: string | undefined): string | undefined {
  const declared = parts.map(({ table, column }) => table.grid.fields?.[column.position - 1].type);
  if (parts.some(({ profile }, at) => declared[at] === TEXT && profile?.surveys[0].values !== 0)) return TEXT;
  if (parts.length === 0 || declared.includes(undefined)) return undefined;
  const types = [...new Set([...declared, saved])].filter((type) => type !== undefined);
  return types.length === 1 ? types[0] : commonDecimal(types);
}
