import { FIRST_PAGE_ROWS, readPage } from "../../../core/rows.ts";
import type { Session } from "../../../core/session/session.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { ChartSpec } from "../../../model/annotations.ts";
import { asTableNode } from "../../../model/kinds.ts";
import { namesLabels } from "../../../model/labels.ts";
import { periodsAmong, timelineOf } from "../../../model/period.ts";
import { Refusal } from "../../../model/refusal.ts";
import { MAX_CHART_ROWS, MAX_CHART_SERIES, type ChartData } from "../../../model/report/chart-data.ts";
import type { RowMark } from "../../../model/report/embed.ts";
import { isNumericType, isTimeType, type Column, type Value } from "../../../model/table.ts";
import { getNode, type NodeId } from "../../../model/workspace.ts";

/** All the rows of a source, or of a cell's last result. With `marks`, as a waterfall takes them. */
export async function readChartData(snapshot: Snapshot, node: NodeId, marks?: readonly RowMark[]): Promise<ChartData> {
  const { columns, rows, rowCount } = await readPage(snapshot, node, 0, MAX_CHART_ROWS);
  if (rows.length < rowCount) throw new Refusal("too-many-rows", "There are too many rows for a chart. Group them.");
  const data = { node, columns, rows, rowids: rows.map((_, rowid) => rowid) };
  if (!marks) return data;
  const { withRoles } = await import("../totals/roles.ts");
  return withRoles(snapshot, asTableNode(getNode(snapshot.workspace, node)), data, { where: [], marks });
}

/** Gives a node the chart that its columns and rows suggest, unless it has one. */
export async function addGuessedChart(session: Session, id: NodeId): Promise<void> {
  session.assertWritable();
  const first = await readPage(session.snapshot, id, 0, FIRST_PAGE_ROWS);
  const isPartial = first.rows.length < first.rowCount && first.rowCount <= MAX_CHART_ROWS;
  const chart = guessChart(first.columns, (isPartial ? await readChartData(session.snapshot, id) : first).rows);
  const node = getNode(session.workspace, id);
  if ("chart" in node && node.chart) return;
  if (!chart) {
    const needs = "A chart needs a column of numbers, and another column to set them against";
    throw new Refusal("no-chart", `${needs}. ${node.name} has no such pair. Select both in a cell, and chart that.`);
  }
  session.edit({ kind: "annotate", node: id, changes: { chart } });
}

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
  const { periods } = timelineOf(periodsAmong(columns));
  const y = periods.includes(value.name) ? periods.slice(-MAX_CHART_SERIES) : [value.name];

  const others = columns.filter((column) => column !== value);
  const labels = others.filter((column) => !measures.includes(column));
  const rank = (column: Column): number => (isPeriod(column) ? 0 : isCode(column) ? 2 : 1);
  labels.sort((a, b) => rank(a) - rank(b));
  const isLine = (x: Column): boolean => isPeriod(x) && (sampleRows.length === 0 || distinct(x) > FEW_PERIODS);

  const key = labels.find((column) => isKey(column));
  if (key) return { type: isLine(key) ? "line" : "bar", x: key.name, y };
  for (const x of y.length > 1 ? [] : labels) {
    const series = labels.find((other) => other !== x && distinct(other) <= MAX_CHART_SERIES && isKey(x, other));
    if (series) return { type: isLine(x) ? "line" : "bar", x: x.name, y, series: series.name };
  }
  const across = others.find(({ type }) => isTimeType(type)) ?? others.find((column) => measures.includes(column));
  if (across) return { type: "scatter", x: across.name, y };
  return labels[0] && { type: "bar", x: labels[0].name, y };
}
