/** Types as a person knows them. The engine's own names are in a column's menu and on its details page. */
const WORDS: [type: RegExp, label: string, values: string][] = [
  [/\]$/, "list", "lists"],
  [/^(VARCHAR|ENUM|UUID)/, "text", "text"],
  [/^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\(\d+,0\))$/, "whole number", "whole numbers"],
  [/^(FLOAT|DOUBLE)$/, "floating point", "floating-point numbers"],
  [/^DATE$/, "date", "dates"],
  [/^TIMESTAMP/, "date and time", "dates with times"],
  [/^TIME/, "time", "times"],
  [/^INTERVAL$/, "duration", "durations"],
  [/^BOOLEAN$/, "true or false", "true or false"],
  [/^(STRUCT|MAP|UNION)\(/, "record", "records"],
  [/^BLOB$/, "bytes", "bytes"],
];

function wordsFor(type: string): [label: string, values: string] {
  const [, label, values] = WORDS.find(([pattern]) => pattern.test(type)) ?? [];
  if (label && values) return [label, values];
  const scale = /^DECIMAL\(\d+,(\d+)\)$/.exec(type)?.[1];
  const decimals = `${scale} decimal${scale === "1" ? "" : "s"}`;
  return scale ? [decimals, `numbers with ${decimals}`] : [type, type];
}

/** "text", "whole number", "2 decimals" */
export function typeLabel(type: string): string {
  return wordsFor(type)[0];
}

/** Completes "It holds…": "text", "whole numbers", "numbers with 2 decimals". */
export function valuesLabel(type: string): string {
  return wordsFor(type)[1];
}

/** "from whole numbers to text". Types that differ only in their size go by the engine's names. */
export function typeChangeWords(before: string, after: string): string {
  const [was, is] = [valuesLabel(before), valuesLabel(after)];
  return was === is ? `from ${before} to ${after}` : `from ${was} to ${is}`;
}
