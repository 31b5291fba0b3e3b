const RULE = /^(?=.*([-=_\u2500\u2550]{3}|:-|-:))[-=_\s|+:\u2500-\u257f]*$/;
const BAR = /(?<!\\)[|│║]/g;
const GAP = /\S {2,}(?=\S)/g;
const MOST_TITLES = 8;

const isRule = (line: string): boolean => RULE.test(line);
const isText = (line: string): boolean => line.trim() !== "" && !isRule(line);
const barsOf = (line: string): number[] => [...line.matchAll(BAR)].map(({ index }) => index);
const piecesOf = (line: string): number => (line.match(GAP)?.length ?? 0) + 1;
const isInFrame = (line: string): boolean => /^\s*[|│║].*[|│║]\s*$/.test(line);

function commonest(numbers: number[]): number {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].sort(([a, often], [b, other]) => other - often || b - a)[0]?.[0] ?? 0;
}

/** Whether bars run down both sides, or a rule runs under barred headings. */
export function isFramed(lines: string[]): boolean {
  const barred = lines.filter((line) => isText(line) && barsOf(line).length > 0);
  const unbarred = lines.filter(isText).length - barred.length;
  if (barred.length < 2 || unbarred > Math.max(MOST_TITLES, barred.length / 2)) return false;
  if (lines.some((line) => isRule(line) && /[|+┼]/.test(line))) return true;
  return barred.filter(isInFrame).length > 0.8 * barred.length && !barred.some((line) => /\|"|"\|/.test(line));
}

/** Each page of a list repeats its title, with another page number. */
function pageTitles(lines: string[], firstRow: number): (line: string, at: number) => boolean {
  const shapeOf = (line: string): string => line.replace(/[\d\s]+/g, " ").trim();
  const titles = new Set(
    lines
      .slice(0, firstRow)
      .map(shapeOf)
      .filter((shape) => /\p{L}/u.test(shape)),
  );
  return (line, at) => at > firstRow && titles.size > 0 && titles.has(shapeOf(line));
}

/** The fields of each line. A rule has none. */
export function framedRows(lines: string[]): string[][] {
  const first = lines.findIndex((line) => isText(line) && barsOf(line).length > 0);
  const isPageTitle = pageTitles(lines, first);
  const hasSides = isInFrame(lines[first] ?? "");
  let columns: number[] = [];
  return lines.map((line, at) => {
    if (!isText(line)) return [];
    const own = barsOf(line);
    if (own.length === 0) return isPageTitle(line, at) ? [] : [line.trim()];
    // A bar in a value is not under one of the line above.
    const isAligned = columns.length > 2 && own.at(-1) === columns.at(-1) && columns.every((bar) => own.includes(bar));
    if (!isAligned) columns = own;
    const fields = [-1, ...columns].map((bar, index) =>
      line
        .slice(bar + 1, columns[index])
        .replaceAll("\\|", "|")
        .trim(),
    );
    return hasSides && isInFrame(line) ? fields.slice(1, -1) : fields;
  });
}

type Extent = [start: number, end: number];

const spansOf = (text: string): Extent[] =>
  [...text.matchAll(/\S+/g)].map(({ index, 0: word }) => [index, index + word.length]);

/** Whether the blank places between two spans are a gutter, and not spaces that line up inside the values. */
function partsColumns([first, ...rows]: string[], left: Extent, right: Extent): boolean {
  const fills = (line: string, span: Extent): boolean => line.slice(...span).trim() !== "";
  const isHeader = !/\d/.test(first);
  if (isHeader && fills(first, left) && !fills(first, right)) {
    return rows.every((line) => fills(line, right)) && rows.some((line) => fills(line, left)) && right[0] - left[1] > 1;
  }
  if (right[0] - left[1] > 1) return true;
  if (!fills(first, left) || !fills(first, right)) return false;
  const isNumeric = (span: Extent): boolean =>
    rows.every((line) => /^[\s.,/-]*\d[\d\s.,/-]*$/.test(line.slice(...span)));
  const isSpaced = (line: string): boolean =>
    fills(line, left) && fills(line, right) && line.slice(left[1] - 1, right[0] + 1).includes("  ");
  return [first, ...rows].some(isSpaced) || (isHeader && (isNumeric(left) || isNumeric(right)));
}

/** The columns of these lines, from the runs of places that some line fills. */
function spansUnder(lines: string[]): Extent[] {
  const width = Math.max(...lines.map(({ length }) => length));
  const filled = Array.from({ length: width }, (_, at) =>
    lines.some((line) => (line[at] ?? " ") !== " ") ? "x" : " ",
  );
  const spans: Extent[] = [];
  for (const span of spansOf(filled.join(""))) {
    const left = spans.at(-1);
    const isGutter = !left || partsColumns(lines, left, span);
    if (isGutter) spans.push(span);
    else left[1] = span[1];
  }
  return spans;
}

interface Columns {
  spans: Extent[];
  /** The line on which they begin. */
  first: number;
}

/** At least the `usual` number of columns, below as few titles as it takes. */
function columnsOf(sample: string[], gapped: string[], usual: number): Columns | undefined {
  const full = gapped.filter((line) => piecesOf(line) >= usual);
  for (let skipped = 0; skipped < Math.min(MOST_TITLES, full.length / 2); skipped++) {
    // A header may have a single space between two names, and so fewer pieces than its rows.
    const above = gapped[gapped.indexOf(full[skipped]) - 1] as string | undefined;
    const isPageTitle = pageTitles(full, skipped);
    const rows = full.filter((line, at) => at >= skipped && !isPageTitle(line, at));
    for (const lines of above !== undefined && skipped === 0 ? [[above, ...rows], rows] : [rows]) {
      const spans = lines.length > 1 ? spansUnder(lines) : [];
      const heads = spans.filter((span) => lines[0].slice(...span).trim() !== "").length;
      if (spans.length >= usual && heads >= usual) return { spans, first: sample.indexOf(lines[0]) };
    }
  }
  return undefined;
}

/** The columns of fixed-width text. Undefined where its gaps do not line up. */
export function findColumns(sample: string[]): Columns | undefined {
  const text = sample.filter(isText);
  const gapped = text.filter((line) => piecesOf(line) > 1);
  const ruled = sample.findIndex((line) => isRule(line) && /[-=]{2} +[-=]{2}/.test(line));
  if (ruled > 0 && text.length > 1) return { spans: spansOf(sample[ruled]), first: ruled - 1 };
  if (gapped.length < 2 || gapped.length * 2 <= text.length) return undefined;

  const usual = commonest(gapped.map(piecesOf));
  // Values with two spaces inside make more pieces than there are columns.
  return columnsOf(sample, gapped, usual) ?? (usual > 2 ? columnsOf(sample, gapped, usual - 1) : undefined);
}

/** Each word goes to the column that it overlaps most, so a value that outgrows its column is never cut in two. */
export function fixedWidthRows(lines: string[], { spans, first }: Columns): string[][] {
  const isPageTitle = pageTitles(lines, first);
  return lines.map((line, at) => {
    if (!isText(line) || isPageTitle(line, at)) return [];
    const extents: (Extent | undefined)[] = spans.map(() => undefined);
    let column = 0;
    for (const [start, end] of spansOf(line)) {
      const overlap = (index: number): number => Math.min(end, spans[index][1]) - Math.max(start, spans[index][0]);
      const runsOn = extents[column]?.[1] === start - 1;
      while (column + 1 < spans.length && overlap(column + 1) > Math.max(overlap(column), runsOn ? 0 : -Infinity))
        column++;
      extents[column] = [extents[column]?.[0] ?? start, end];
    }
    const isSentence = piecesOf(line) === 1 && at !== first && !/\d/.test(line.slice(spans[1]?.[0]));
    const isTitle = at < first && piecesOf(line) < spans.length - 1;
    return isTitle || (isSentence && extents[0])
      ? [line.trim()]
      : extents.map((extent) => (extent ? line.slice(...extent) : ""));
  });
}
