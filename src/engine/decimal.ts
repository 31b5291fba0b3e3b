/** An exact number: `units` × 10^−`scale`. */
export interface Decimal {
  units: bigint;
  scale: number;
}

/** Takes commas away only where they group thousands, so that "1,5" is never read as 15. */
export function ungrouped(text: string): string {
  return /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text) ? text.replaceAll(",", "") : text;
}

export function parseDecimal(text: string): Decimal | undefined {
  const [, sign, whole = "", fraction = ""] = /^([+-]?)(\d*)(?:\.(\d*))?$/.exec(text) ?? [];
  return whole + fraction === "" ? undefined : { units: BigInt(sign + whole + fraction), scale: fraction.length };
}

export function decimalText({ units, scale }: Decimal): string {
  const digits = (units < 0n ? -units : units).toString().padStart(scale + 1, "0");
  return (units < 0n ? "-" : "") + (scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`);
}

/** The nearest numbers of `scale` decimals, in units, at or below and at or above. */
export function neighbours({ units, scale: own }: Decimal, scale: number): [below: bigint, above: bigint] {
  const factor = 10n ** BigInt(Math.abs(scale - own));
  if (scale >= own) return [units * factor, units * factor];
  const rest = ((units % factor) + factor) % factor;
  const below = (units - rest) / factor;
  return [below, rest === 0n ? below : below + 1n];
}

export function addDecimals(a: Decimal, b: Decimal): Decimal {
  const scale = Math.max(a.scale, b.scale);
  return { units: neighbours(a, scale)[0] + neighbours(b, scale)[0], scale };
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
