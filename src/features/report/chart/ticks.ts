import type { NumberFormat } from "../../../model/number-format.ts";
import { formatValue } from "../../../model/report/format-number.ts";
import type { Place } from "./figure.ts";
import { textWidth, widest } from "./text.ts";

const GAP = 14;

interface TickOptions {
  format?: NumberFormat;
  isWhole?: boolean;
}

/** About `count` round values that enclose `low` and `high`, each with as many decimals as the step needs. */
export function roundTicks(low: number, high: number, count: number, { format, isWhole }: TickOptions): Place[] {
  const size = Math.max(Math.abs(low), Math.abs(high));
  // Floats cannot tell finer steps apart.
  const rough = Math.max((high - low || size || count) / count, size * 1e-12, isWhole ? 1 : 1e-18);
  const magnitude = Math.floor(Math.log10(rough));
  const multiple = [1, 2, 5].find((each) => each * 10 ** magnitude >= rough * 0.8);
  const [factor, exponent] = multiple ? [multiple, magnitude] : [1, magnitude + 1];
  const step = Number(`${factor}e${exponent}`);
  const first = Math.floor(low / step + 1e-9);
  const last = Math.max(first + 1, Math.ceil(high / step - 1e-9));
  const decimals = Math.max(0, -exponent - (format?.style === "percent" ? 2 : 0));
  return Array.from({ length: last - first + 1 }, (_, i) => {
    const digits = `${(first + i) * factor}e${exponent}`;
    return { at: Number(digits), name: formatValue(digits, "DOUBLE", { style: "number", ...format, decimals }) };
  });
}

/** As `roundTicks`, with as many as fit side by side in `length` pixels. */
export function ticksAlong(low: number, high: number, length: number, options: TickOptions): Place[] {
  for (let count = 6; ; count -= 1) {
    const ticks = roundTicks(low, high, count, options);
    const each = widest(ticks.map(({ name }) => name)) + GAP;
    if (count === 1 || each * ticks.length <= length) return ticks;
  }
}

/** Every nth place where that leaves their names apart, else those that happen to have room. */
export function thinned(places: readonly Place[], pixelsPerUnit: number): Place[] {
  const areApart = (a: Place | undefined, b: Place): boolean =>
    !a || (b.at - a.at) * pixelsPerUnit >= (textWidth(a.name) + textWidth(b.name)) / 2 + GAP;
  const roomy: Place[] = [];
  for (const place of places) if (areApart(roomy.at(-1), place)) roomy.push(place);
  const every = Math.ceil(places.length / roomy.length);
  const regular = places.filter((_, i) => i % every === 0);
  return regular.every((place, i) => areApart(regular[i - 1], place)) ? regular : roomy;
}
