import { tableInfo } from "../../core/open-table.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import { periodIn, periodsAmong, timelineOf } from "../../model/period.ts";
import type { Node, Report } from "../../model/workspace.ts";
import type { PivotKey } from "../../sql/tree/tables.ts";
import { nodesOf } from "../../sql/tree/walk.ts";
import type { Doubt } from "./caution.ts";
import type { BoundEmbed } from "./figures.ts";
import { nodesUpTo } from "./finders/lists.ts";
import { syntaxOf } from "./finders/syntax.ts";

/** The keys of the PIVOTs at or above a node that make a column of each value that comes. */
function growingKeys(analysis: Analysis, node: Node): PivotKey[] {
  return nodesUpTo(analysis, node.id)
    .flatMap((above) => (above.kind === "cell" ? syntaxOf(above) : []))
    .filter((part): part is PivotKey => part.kind === "pivot-key" && !part.values);
}

/** Only its key tells that a pivot's columns 1, 2 and 3 are periods. */
function isNumbered(key: PivotKey): boolean {
  return nodesOf(key)
    .flatMap((node) => (node.kind === "column" ? node.parts.slice(-1) : node.kind === "call" ? node.name : []))
    .some(({ value }) => /month|period/i.test(value));
}

/** The last period that some embeds of one node name, and the node's own last. */
function reachOf(analysis: Analysis, embeds: readonly BoundEmbed[]): { last: string; latest: string } | undefined {
  const [{ node }] = embeds;
  const keys = growingKeys(analysis, node);
  if (keys.length === 0) return undefined;
  const { columns } = tableInfo(analysis, node);
  const numbers = keys.some(isNumbered) ? columns.map(({ name }) => name).filter((name) => /^\d\d?$/.test(name)) : [];
  const { periods, isRound } = timelineOf(numbers.length > 1 ? numbers : periodsAmong(columns));
  const named = new Set(embeds.flatMap((embed) => embed.columns.map((index) => columns[index].name)));
  const [last, left] = [periods.findLast((name) => named.has(name)), periods.filter((name) => !named.has(name))];
  if (last === undefined) return undefined;
  if (!isRound) return { last, latest: periods[periods.length - 1] };
  // Any month can end a fiscal year, so only one that is alone in being left out is known to be new.
  return left.length === 1 ? { last: periods.at(periods.indexOf(left[0]) - 1) ?? last, latest: left[0] } : undefined;
}

/** A report names a pivot's months as columns, so next month it would show the same ones again. */
export function periodsLeftOut(analysis: Analysis, report: Report, embeds: readonly BoundEmbed[]): Doubt[] {
  // An earlier month is often there to be compared with, so all of a node's embeds of a kind are judged together.
  const groups = new Map<string, BoundEmbed[]>();
  for (const each of embeds) {
    const key = `${each.node.id} ${each.embed.kind}`;
    groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  const reaches = [...groups.values()].flatMap((group) => {
    const reach = reachOf(analysis, group);
    return reach ? { ...reach, node: group[0].node, kind: group[0].embed.kind } : [];
  });
  // A budget runs on to the end of the year, and a ledger into the next month, past the one that is being closed.
  const [closing = ""] = nodesUpTo(analysis, report.id)
    .flatMap((node) => (node.kind === "parameter" ? (periodIn(node.value.text) ?? []) : []))
    .filter((period) => !/^\d{4}$/.test(period))
    .sort()
    .slice(-1);
  const isCurrent = (name: string): boolean => {
    const period = periodIn(name) ?? name.padStart(2, "0");
    const isClosing = [closing, closing.replace(/^\d{4}-/, "")].some((each) => `${each}-`.startsWith(`${period}-`));
    return isClosing || reaches.some(({ last, latest }) => last === latest && last === name);
  };
  return reaches
    .filter(({ last, latest }) => last !== latest && !isCurrent(last))
    .map(({ node, kind, last, latest }) => ({
      code: "period-left-out",
      node: node.id,
      id: `period-left-out ${report.id} ${kind}`,
      message:
        `${kind === "value" ? "The text of" : `The ${kind} in`} ${report.name} stops at ${last}, ` +
        `but ${node.name} goes on to ${latest}. Edit the report to name that column.`,
    }));
}
