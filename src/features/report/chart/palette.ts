/** Middle tones that show on white and on a dark page, and that stay apart for colour-blind readers. */
const COLOURS = ["#2b7a9b", "#d98e1f", "#7cb9dd", "#b5482a", "#8d959e", "#1d9a78", "#cc86b0", "#6f5fb5"];
/** Points also differ in shape, for a page printed in grey. */
const SYMBOLS = ["circle", "square", "triangle", "diamond", "cross", "star", "wye", "hexagon"] as const;

export function colourOf(series: number): string {
  return COLOURS[series] ?? "currentColor";
}

export function symbolOf(series: number): (typeof SYMBOLS)[number] {
  return SYMBOLS[series] ?? "circle";
}
