import { tableInfo } from "../../core/open-table.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { ScratchTables } from "../../engine/scratch.ts";
import { statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { upstream } from "../../model/graph/graph.ts";
import { sha256Of } from "../../model/ids.ts";
import { inOrderOfTime, periodsAmong } from "../../model/period.ts";
import { parseReport } from "../../model/report/syntax.ts";
import { isNumericType } from "../../model/table.ts";
import { getNode, type Report } from "../../model/workspace.ts";
import { sameName } from "../../sql/names.ts";
import { matchesOf } from "../tables/matches.ts";
import { storedChain } from "../trace/contributions/chain.ts";
import { causeOf, withRelations } from "../trace/contributions/relations.ts";
import type { Caution } from "./caution.ts";
import { bound, withOtherValue, type BoundEmbed } from "./figures.ts";
import { addsAbove, lostIn } from "./finders/null-in-sum.ts";
import { syntaxOf } from "./finders/syntax.ts";

type Doubt = Omit<Caution, "evidence">;

/** Those that show a fresh cell. A difference is there once for each of its sides. */
function embedsOf(snapshot: Snapshot, report: Report): BoundEmbed[] {
  return parseReport(report.text)
    .map(({ embed }) => withOtherValue(embed))
    .flatMap((sides) =>
      sides.flatMap((side) => bound(snapshot, side) ?? []).map((each) => ({ ...each, embed: sides[0] })),
    )
    .filter(({ node }) => node.kind === "cell" && statusOf(snapshot.analysis, node.id).state === "fresh");
}

/** Whether a PIVOT at or above the node makes a column of each value that comes. */
function gainsColumns({ graph, workspace }: Analysis, { node }: BoundEmbed): boolean {
  return [...upstream(graph, node.id)]
    .map((id) => getNode(workspace, id))
    .flatMap((above) => (above.kind === "cell" ? syntaxOf(above) : []))
    .some((part) => part.kind === "pivot-key" && !part.values);
}

/** A report names a pivot's months as columns, so next month it would show the same ones again. */
function periodsLeftOut(analysis: Analysis, report: Report, embeds: readonly BoundEmbed[]): Doubt[] {
  const doubts = new Map<string, Doubt>();
  for (const { node, embed } of embeds.filter((each) => gainsColumns(analysis, each))) {
    const { columns } = tableInfo(analysis, node);
    const periods = inOrderOfTime(periodsAmong(columns));
    // An earlier month is often there to be compared with, so all the embeds of a kind are judged together.
    const last = embeds
      .filter((other) => other.node === node && other.embed.kind === embed.kind)
      .flatMap((other) => other.columns.map((index) => periods.indexOf(columns[index].name)))
      .reduce((a, b) => Math.max(a, b), -1);
    if (last < 0 || last === periods.length - 1) continue;
    const id = `period-left-out ${report.id} ${embed.kind}`;
    const message =
      `The ${embed.kind} in ${report.name} stops at ${periods[last]}, but ${node.name} goes on to ${periods.at(-1)}. ` +
      "Name the new column in the report's text.";
    doubts.set(`${node.id} ${id}`, { code: "period-left-out", node: node.id, id, message });
  }
  return [...doubts.values()];
}

function mayMissValues(analysis: Analysis, { embed, node }: BoundEmbed): boolean {
  return embed.kind === "table" && embed.total !== undefined && addsAbove(analysis, node.id);
}

/** What `nullInSum` finds for a sum in a cell, for a total that the report adds. */
async function missedByTotal(snapshot: Snapshot, shown: BoundEmbed, signal: AbortSignal): Promise<Doubt[]> {
  const { node, embed, tests } = shown;
  const { columns, rowCount } = tableInfo(snapshot.analysis, node);
  const named = embed.kind === "table" ? embed.total?.columns : undefined;
  const summed = shown.columns
    .filter((index) => isNumericType(columns[index].type))
    .filter((index) => named?.some((name) => sameName(name, columns[index].name)) ?? true);
  const rows = async (): Promise<string> => {
    if (tests.length === 0) return `FROM range(${rowCount})`;
    const matches = await matchesOf(snapshot, node, { tests, columns: [], limit: rowCount });
    return `SELECT unnest([${matches.rows.map(({ rowid }) => rowid)}]::BIGINT[])`;
  };
  const chain = await storedChain(snapshot, node, signal);
  const scratch = new ScratchTables(snapshot.engine);
  try {
    return await withRelations(snapshot.engine, scratch, signal, async (relations) => {
      const doubts: Doubt[] = [];
      for (const column of summed) {
        const found = await lostIn(relations, relations.of(chain), column, rows).catch(
          (error: unknown) => void causeOf(error),
        );
        const id = `null-in-sum total of ${columns[column].name}`;
        if (found) doubts.push({ code: "null-in-sum", node: node.id, id, message: found.message, columns: [column] });
      }
      return doubts;
    });
  } finally {
    await scratch.release();
  }
}

/** Goes by the text and the columns, so that most reports cost no query. */
export function mayBeDoubted(snapshot: Snapshot, report: Report): boolean {
  const { analysis } = snapshot;
  const embeds = embedsOf(snapshot, report);
  return embeds.some((each) => mayMissValues(analysis, each)) || periodsLeftOut(analysis, report, embeds).length > 0;
}

/** The cautions that come of how a report shows its cells. Each is accepted on its cell. */
export async function embedCautions(snapshot: Snapshot, report: Report, signal: AbortSignal): Promise<Caution[]> {
  const { analysis } = snapshot;
  const embeds = embedsOf(snapshot, report);
  const doubts = periodsLeftOut(analysis, report, embeds);
  for (const each of embeds)
    if (mayMissValues(analysis, each)) doubts.push(...(await missedByTotal(snapshot, each, signal)));
  const cautions = new Map<string, Caution>();
  for (const doubt of doubts) {
    const version = doubt.code === "null-in-sum" && analysis.outcomes[doubt.node]?.result?.table.version;
    const evidence = await sha256Of(new TextEncoder().encode(JSON.stringify([doubt.message, version])));
    cautions.set(`${doubt.node} ${doubt.id}`, { ...doubt, evidence });
  }
  return [...cautions.values()];
}
