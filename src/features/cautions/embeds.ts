import { tableInfo } from "../../core/open-table.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { ScratchTables } from "../../engine/scratch.ts";
import { statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { sha256Of } from "../../model/ids.ts";
import type { RowTest } from "../../model/report/matching.ts";
import { parseReport } from "../../model/report/syntax.ts";
import { isNumericType } from "../../model/table.ts";
import type { Report } from "../../model/workspace.ts";
import { sameName } from "../../sql/names.ts";
import { matchesOf } from "../tables/matches.ts";
import { storedChain } from "../trace/contributions/chain.ts";
import { withRelations, type Relations } from "../trace/contributions/relations.ts";
import type { Caution, Doubt } from "./caution.ts";
import { bound, withOtherValue, type BoundEmbed } from "./figures.ts";
import { unlessUntraceable } from "./finders/finding.ts";
import { looksUpAbove, lossByMiss, missAbove, type Role } from "./finders/missed-lookups.ts";
import { addsAbove, lostIn } from "./finders/null-in-sum.ts";
import { periodsLeftOut } from "./periods.ts";

/** A column that embeds add up or pick rows by. Each list of tests gives some of the rows whose NULL is then lost. */
interface Use {
  node: BoundEmbed["node"];
  column: number;
  role: Role;
  rows: RowTest[][];
}

/** Those that show a fresh cell. A difference is there once for each of its sides. */
function embedsOf(snapshot: Snapshot, report: Report): BoundEmbed[] {
  return parseReport(report.text)
    .map(({ embed }) => withOtherValue(embed))
    .flatMap((sides) =>
      sides.flatMap((side) => bound(snapshot, side) ?? []).map((each) => ({ ...each, embed: sides[0] })),
    )
    .filter(({ node }) => node.kind === "cell" && statusOf(snapshot.analysis, node.id).state === "fresh");
}

function summedBy(analysis: Analysis, { node, embed, columns: shown }: BoundEmbed): number[] {
  const total = embed.kind === "table" && embed.total;
  if (!total || !(addsAbove(analysis, node.id) || looksUpAbove(analysis, node.id))) return [];
  const { columns } = tableInfo(analysis, node);
  return shown
    .filter((index) => isNumericType(columns[index].type))
    .filter((index) => total.columns?.some((name) => sameName(name, columns[index].name)) ?? true);
}

function usesOf(analysis: Analysis, embeds: readonly BoundEmbed[]): Use[] {
  const uses = new Map<string, Use>();
  const asked = new Set<string>();
  for (const each of embeds) {
    const { node, tests } = each;
    const add = (role: Role, column: number, rows: RowTest[]): void => {
      const key = `${role} ${node.id} ${column}`;
      const use = uses.get(key) ?? { node, column, role, rows: [] };
      uses.set(key, use);
      use.rows.push(rows);
    };
    for (const column of summedBy(analysis, each)) add("amount", column, tests);
    for (const { column, spellings } of tests.length > 0 && looksUpAbove(analysis, node.id) ? tests : []) {
      if (spellings.includes(null)) asked.add(`key ${node.id} ${column}`);
      add(
        "key",
        column,
        tests.map((test) => (test.column === column ? { column, spellings: [null] } : test)),
      );
    }
  }
  // A report that asks for the NULL has a place for those rows.
  return [...uses].flatMap(([key, use]) => (asked.has(key) ? [] : use));
}

async function rowidsSql(snapshot: Snapshot, { node, rows }: Use): Promise<string> {
  const { rowCount } = tableInfo(snapshot.analysis, node);
  if (rows.some((tests) => tests.length === 0)) return `FROM range(${rowCount})`;
  const rowids = new Set<number>();
  for (const tests of rows)
    for (const { rowid } of (await matchesOf(snapshot, node, { tests, columns: [], limit: rowCount })).rows)
      rowids.add(rowid);
  return `SELECT unnest([${[...rowids]}]::BIGINT[])`;
}

/** What the finders find for a sum or a filter in a cell, for a total or a condition of the report. */
async function lostBy(snapshot: Snapshot, relations: Relations, use: Use): Promise<Doubt | undefined> {
  const { node, column, role } = use;
  const relation = relations.of(await storedChain(snapshot, node, relations.signal));
  const { name } = relation.columns[column];
  const values = { relation, column, rows: () => rowidsSql(snapshot, use) };
  const isTotal = role === "amount";
  const doubt = (code: Doubt["code"], message: string): Doubt => ({
    code,
    node: node.id,
    id: `${code} ${isTotal ? "total of" : "picked by"} ${name}`,
    message,
    columns: isTotal ? [column] : undefined,
  });
  const found = isTotal && (await unlessUntraceable(lostIn(relations, values)));
  if (found) return doubt("null-in-sum", found.message);
  const inquiry = { relations, analysis: snapshot.analysis, user: node.id };
  const miss = await unlessUntraceable(missAbove(inquiry, values, role));
  const subject = isTotal ? "The report's total" : "The report's condition";
  return miss && doubt("join-drops-rows", lossByMiss(inquiry, subject, name, miss).message);
}

/** Goes by the text and the columns, so that most reports cost no query. */
export function mayBeDoubted(snapshot: Snapshot, report: Report): boolean {
  const { analysis } = snapshot;
  const embeds = embedsOf(snapshot, report);
  return usesOf(analysis, embeds).length > 0 || periodsLeftOut(analysis, report, embeds).length > 0;
}

/** The cautions that come of how a report shows its cells. Each is accepted on its cell. */
export async function embedCautions(snapshot: Snapshot, report: Report, signal: AbortSignal): Promise<Caution[]> {
  const { analysis, engine } = snapshot;
  const embeds = embedsOf(snapshot, report);
  const doubts = periodsLeftOut(analysis, report, embeds);
  const scratch = new ScratchTables(engine);
  try {
    await withRelations(engine, scratch, signal, async (relations) => {
      for (const use of usesOf(analysis, embeds)) {
        const doubt = await lostBy(snapshot, relations, use);
        if (doubt) doubts.push(doubt);
      }
    });
  } finally {
    await scratch.release();
  }
  const cautions: Caution[] = [];
  for (const doubt of doubts) {
    const version = doubt.code !== "period-left-out" && analysis.outcomes[doubt.node]?.result?.table.version;
    const evidence = await sha256Of(new TextEncoder().encode(JSON.stringify([doubt.message, version])));
    cautions.push({ ...doubt, evidence });
  }
  return cautions;
}
