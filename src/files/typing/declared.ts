import { decimalOf, TEXT } from "./column/column-type.ts";
import type { Part } from "./column/part.ts";

const BIGINT_AS_DECIMAL = { width: 19, scale: 0 };

function commonDecimal(types: string[]): string | undefined {
  const decimals = types.flatMap((type) => (type === "BIGINT" ? BIGINT_AS_DECIMAL : (decimalOf(type) ?? [])));
  if (decimals.length < types.length) return undefined;
  const scale = Math.max(...decimals.map((decimal) => decimal.scale));
  const width = scale + Math.max(...decimals.map((decimal) => decimal.width - decimal.scale));
  return width <= 38 ? `DECIMAL(${width},${scale})` : undefined;
}

/** The type that the files themselves give a column. Undefined where they give none, or disagree: the values then decide. */
export function declaredType(parts: Part[], saved: string | undefined): string | undefined {
  const declared = parts.map(({ table, column }) => table.grid.fields?.[column.position - 1].type);
  if (parts.some(({ profile }, at) => declared[at] === TEXT && profile?.surveys[0].values !== 0)) return TEXT;
  if (parts.length === 0 || declared.includes(undefined)) return undefined;
  const types = [...new Set([...declared, saved])].filter((type) => type !== undefined);
  return types.length === 1 ? types[0] : commonDecimal(types);
}
