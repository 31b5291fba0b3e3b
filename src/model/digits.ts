/** An exact number: `units` × 10^−`scale`, where `scale` is never negative. */
export interface Digits {
  units: bigint;
  scale: number;
}

export const ZERO: Digits = { units: 0n, scale: 0 };

/** Beyond every DOUBLE. A parameter can spell more, which would take for ever to write out. */
const LARGEST_EXPONENT = 400;

export function readDigits(text: string): Digits | undefined {
  const [, sign, whole = "", fraction = "", exponent = "0"] =
    /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  if (whole + fraction === "" || Math.abs(Number(exponent)) > LARGEST_EXPONENT) return undefined;
  return shifted({ units: BigInt(sign + whole + fraction), scale: fraction.length }, Number(exponent));
}

/** Multiplied by 10^`places`. */
export function shifted({ units, scale }: Digits, places: number): Digits {
  return places <= scale
    ? { units, scale: scale - places }
    : { units: units * 10n ** BigInt(places - scale), scale: 0 };
}

/** With exactly `decimals` decimals. A half goes away from zero. */
export function rounded({ units, scale }: Digits, decimals: number): Digits {
  const factor = 10n ** BigInt(Math.abs(decimals - scale));
  if (decimals >= scale) return { units: units * factor, scale: decimals };
  return { units: (units + (units < 0n ? -factor : factor) / 2n) / factor, scale: decimals };
}

export function plus(a: Digits, b: Digits): Digits {
  const scale = Math.max(a.scale, b.scale);
  return { units: rounded(a, scale).units + rounded(b, scale).units, scale };
}

export function minus(a: Digits, b: Digits): Digits {
  return plus(a, { ...b, units: -b.units });
}

/** Without the zeros that end its decimals. */
export function trimmed({ units, scale }: Digits): Digits {
  for (; scale > 0 && units % 10n === 0n; scale--) units /= 10n;
  return { units, scale };
}

export function magnitudeText({ units, scale }: Digits): string {
  const digits = (units < 0n ? -units : units).toString().padStart(scale + 1, "0");
  return scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

export function groupedThousands(magnitude: string): string {
  return magnitude.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

export function digitsText(digits: Digits): string {
  return (digits.units < 0n ? "-" : "") + magnitudeText(digits);
}

/** Commas group thousands only where they cannot be a decimal mark: before a point, or more than once. */
const GROUPED = /^-?[1-9]\d{0,2}((,\d{3})+\.\d*|(,\d{3}){2,})$/;

/** A typed number in its plain spelling, digit for digit: `.5` is `0.5`. Other text stays no number. */
export function plainNumber(typed: string): string {
  const signed = typed
    .trim()
    .toLowerCase()
    .replace(/^\u2212/, "-")
    .replace(/^\+(?=[\d.])/, "");
  return (GROUPED.test(signed) ? signed.replaceAll(",", "") : signed)
    .replace(/^(?<sign>-?)\.(?=\d)/, "$<sign>0.")
    .replace(/^(-?\d+)\.(?=e|$)/, "$1");
}
