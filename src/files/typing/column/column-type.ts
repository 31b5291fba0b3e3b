import type { Survey, TypeFamily } from "./profile.ts";

export const TEXT = "VARCHAR";
const MOST_EXACT_DECIMALS = 4;
const WIDEST_DECIMAL = 38;

export function decimalOf(type: string | undefined): { width: number; scale: number } | undefined {
  const match = /^DECIMAL\((\d+),(\d+)\)$/.exec(type ?? "");
  return match ? { width: Number(match[1]), scale: Number(match[2]) } : undefined;
}

export function familyOf(type: string | undefined): TypeFamily | undefined {
  if (type === "BIGINT" || type === "DOUBLE" || decimalOf(type)) return "number";
  if (type === "DATE" || type === "TIMESTAMP") return "moment";
  if (type === "TIME") return "time";
  if (type === "INTERVAL") return "duration";
  return type === "BOOLEAN" ? "boolean" : undefined;
}

function numberType(surveys: Survey[], saved: string | undefined): string {
  const before = decimalOf(saved);
  const scale = Math.max(before?.scale ?? 0, ...surveys.map((survey) => survey.scale));
  const digits = scale + Math.max(...surveys.map(({ wholeDigits }) => wholeDigits));
  const fitsDouble = !surveys.some(({ beyondDouble }) => beyondDouble);
  if (fitsDouble && saved === "DOUBLE") return saved;
  if (scale === 0 && !surveys.some(({ beyondBigint }) => beyondBigint)) return "BIGINT";
  if (scale > 0 && scale <= MOST_EXACT_DECIMALS && digits <= WIDEST_DECIMAL) {
    // A product of two rates would overflow a width of 18.
    return `DECIMAL(${Math.max(scale <= 2 ? 18 : 19, digits, before?.width ?? 0)},${scale})`;
  }
  return fitsDouble && (scale > 0 || surveys.some(({ scientific }) => scientific)) ? "DOUBLE" : TEXT;
}

/** The narrowest type that holds every value exactly, and is no narrower than the one saved. */
export function typeFor(family: TypeFamily, surveys: Survey[], saved: string | undefined): string {
  if (family === "number") return numberType(surveys, saved);
  if (family === "moment")
    return saved === "TIMESTAMP" || surveys.some(({ hasTime }) => hasTime) ? "TIMESTAMP" : "DATE";
  if (family === "duration") return "INTERVAL";
  return family === "time" ? "TIME" : "BOOLEAN";
}
