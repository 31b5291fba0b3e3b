import type { ChartSpec } from "../../../model/chart.ts";
import { namesLabels } from "../../../model/labels.ts";
import { isTimeType, MAX_CHART_SERIES } from "../../../model/report/chart-data.ts";
import { isNumericType, type Column, type Value } from "../../../model/table.ts";

const IDENTIFIER = /(^|[_ ])(id|key|code|no|zip|sku|rank)$/i;
const PERIOD = /^((fiscal|calendar|order)[_ ])?(year|quarter|month|week|day|period|hour)$/i;
const AMOUNT = /revenue|amount|total|sales|net|profit|cost|spend|value|balance/i;
/** Up to here, periods read better as bars than as a line. */
const FEW_PERIODS = 6;

/** A first chart for a table, or undefined where it lacks a number or something to set it against. */
export function guessChart(columns: readonly Column[], sampleRows: readonly Value[][] = []): ChartSpec | undefined {
  const distinct = (...chosen: Column[]): number => {
    const indexes = chosen.map((column) => columns.indexOf(column));
    return new Set(sampleRows.map((row) => JSON.stringify(indexes.map((i) => row[i])))).size;
  };
  const isKey = (...chosen: Column[]): boolean => distinct(...chosen) === sampleRows.length;
  const isPeriod = ({ name, type }: Column): boolean => isTimeType(type) || PERIOD.test(name);

  const isCode = ({ name, type }: Column): boolean =>
    IDENTIFIER.test(name) || (type.includes("INT") && namesLabels(name));

  const numbers = columns.filter(({ type }) => isNumericType(type));
  const measures = numbers.filter((column) => !isPeriod(column) && !isCode(column));
  const value =
    measures.findLast(({ name, type }) => AMOUNT.test(name) && !type.includes("INT")) ??
    measures.find(({ type }) => type.startsWith("DECIMAL")) ??
    measures.at(-1) ??
    numbers.at(-1);
  if (!value) return undefined;
  const y = [value.name];

  const others = columns.filter((column) => column !== value);
  const labels = others.filter((column) => !measures.includes(column));
  const rank = (column: Column): number => (isPeriod(column) ? 0 : isCode(column) ? 2 : 1);
  labels.sort((a, b) => rank(a) - rank(b));
  const isLine = (x: Column): boolean => isPeriod(x) && (sampleRows.length === 0 || distinct(x) > FEW_PERIODS);

  const key = labels.find((column) => isKey(column));
  if (key) return { type: isLine(key) ? "line" : "bar", x: key.name, y };
  for (const x of labels) {
    const series = labels.find((other) => other !== x && distinct(other) <= MAX_CHART_SERIES && isKey(x, other));
    if (series) return { type: isLine(x) ? "line" : "bar", x: x.name, y, series: series.name };
  }
  const across = others.find(({ type }) => isTimeType(type)) ?? others.find((column) => measures.includes(column));
  if (across) return { type: "scatter", x: across.name, y };
  return labels[0] && { type: "bar", x: labels[0].name, y };
}
