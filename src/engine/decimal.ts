import type { Digits } from "../model/digits.ts";

/** Takes commas away only where they group thousands, so that "1,5" is never read as 15. */
export function ungrouped(text: string): string {
  return /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text) ? text.replaceAll(",", "") : text;
}

export function parseDecimal(text: string): Digits | undefined {
  const [, sign, whole = "", fraction = ""] = /^([+-]?)(\d*)(?:\.(\d*))?$/.exec(text) ?? [];
  return whole + fraction === "" ? undefined : { units: BigInt(sign + whole + fraction), scale: fraction.length };
}

/** The nearest numbers of `scale` decimals, in units, at or below and at or above. */
export function neighbours({ units, scale: own }: Digits, scale: number): [below: bigint, above: bigint] {
  const factor = 10n ** BigInt(Math.abs(scale - own));
  if (scale >= own) return [units * factor, units * factor];
  const rest = ((units % factor) + factor) % factor;
  const below = (units - rest) / factor;
  return [below, rest === 0n ? below : below + 1n];
}

const BITS: Record<string, bigint> = { TINYINT: 8n, SMALLINT: 16n, INTEGER: 32n, BIGINT: 64n, HUGEINT: 128n };

/** What an integer or DECIMAL type can hold, in units. */
export function capacityOf(type: string): { scale: number; least: bigint; most: bigint } {
  const [, width, scale] = /^DECIMAL\((\d+),(\d+)\)$/.exec(type) ?? [];
  if (width) return { scale: Number(scale), least: 1n - 10n ** BigInt(width), most: 10n ** BigInt(width) - 1n };
  if (type.startsWith("U")) return { scale: 0, least: 0n, most: 2n ** BITS[type.slice(1)] - 1n };
  const half = 2n ** (BITS[type] - 1n);
  return { scale: 0, least: -half, most: half - 1n };
}
