import type { ResolvedColumn } from "../../../sql/binder/columns.ts";
import { nameOfOutput, outputsOf } from "../../../sql/binder/outputs.ts";
import { foldName, sameName } from "../../../sql/names.ts";
import type { Call } from "../../../sql/tree/expressions.ts";
import type { QueryBody, Select } from "../../../sql/tree/queries.ts";
import { childrenOf, ownNodesOf, type SqlNode } from "../../../sql/tree/walk.ts";
import type { Stage } from "./findings.ts";
import type { Repeats } from "./join-stage.ts";
import { sideLabel, type JoinStep, type SelectPlan } from "./plan.ts";
import { ignoreIfCannotRunAlone, type JoinInput, type StagedQuery } from "./staged-query.ts";

export interface CountedJoin {
  plan: SelectPlan;
  join: JoinStep;
  repeats: Repeats;
  stage: Stage;
}

type Plans = ReadonlyMap<Select, SelectPlan>;

const ADDING = new Set(["sum", "fsum", "sumkahan", "kahan_sum", "avg", "favg", "mean", "count", "count_if", "countif"]);

/** Adds a warning to each join that repeats the very rows whose values an aggregate then adds up. */
export async function warnOfDoubleCounting(
  staged: StagedQuery,
  plans: Plans,
  joins: readonly CountedJoin[],
): Promise<void> {
  for (const plan of plans.values()) {
    const feeders = feedersOf(plans, plan);
    const calls = ownNodesOf(plan.select).filter(
      (node): node is Call => node.kind === "call" && ADDING.has(foldName(node.name.value)) && !node.isDistinct,
    );
    for (const call of calls) {
      const read = await piecesRead(staged, plans, plan, [call.receiver ?? [], call.arguments].flat());
      for (const { join, repeats, stage } of joins.filter((counted) => feeders.has(counted.plan))) {
        const side = sideRead(plans, join, read);
        if (!repeats[side]) continue;
        const rows = side === "both" ? "rows on both of its sides" : `rows of ${sideLabel(join[side])}`;
        const warning = `This join repeats ${rows}, so ${staged.quote(call)} can count the same row more than once.`;
        if (!stage.warnings.includes(warning)) stage.warnings.push(warning);
      }
    }
  }
}

/** A value made from both sides, such as quantity times price, is repeated only where both sides are. */
function sideRead(plans: Plans, join: JoinStep, read: ReadonlySet<JoinInput>): keyof Repeats {
  const ends = [...read].filter(
    (piece) => !innerPlans(plans, piece).some(({ pieces }) => pieces.some((p) => read.has(p))),
  );
  const under = (pieces: JoinInput[]): JoinInput[] =>
    pieces.flatMap((piece) => [piece, ...innerPlans(plans, piece).flatMap((plan) => under(plan.pieces))]);
  const sides = (["left", "right"] as const).filter((side) => {
    const own = under(join[side].pieces);
    return join[side].pieces.some((piece) => read.has(piece)) && ends.every((piece) => own.includes(piece));
  });
  return sides.length === 1 ? sides[0] : "both";
}

/** What a CASE asks about only chooses among the values. */
function valueNodesOf(node: SqlNode): SqlNode[] {
  const children = node.kind === "branch" ? [node.result] : node.kind === "subquery" ? [] : childrenOf(node);
  return [node, ...children.flatMap(valueNodesOf)];
}

function innerPlans(plans: Plans, { query }: JoinInput): SelectPlan[] {
  const selects = (body: QueryBody): Select[] => {
    if (body.kind === "subquery") return selects(body.query.body);
    if (body.kind === "set-operation") return body.isAll ? [...selects(body.left), ...selects(body.right)] : [];
    return body.kind === "select" ? [body] : [];
  };
  return query ? selects(query.body).flatMap((select) => plans.get(select) ?? []) : [];
}

/** The SELECT, and those before it whose rows arrive without having been merged or picked from. */
function feedersOf(plans: Plans, plan: SelectPlan): Set<SelectPlan> {
  const found = new Set([plan]);
  for (const { whole } of found) {
    for (const inner of whole.pieces.flatMap((piece) => innerPlans(plans, piece))) {
      if (!inner.isGrouped && !inner.select.list?.isDistinct && !inner.select.qualify) found.add(inner);
    }
  }
  return found;
}

/** The tables whose values go into these expressions, in the SELECT and in the ungrouped ones before it. */
async function piecesRead(
  { binder }: StagedQuery,
  plans: Plans,
  top: SelectPlan,
  values: SqlNode[],
): Promise<Set<JoinInput>> {
  const read = new Set<JoinInput>();

  async function noteValue(plan: SelectPlan, value: SqlNode): Promise<void> {
    for (const node of valueNodesOf(value)) {
      if (node.kind !== "column") continue;
      const meaning = binder.resolve(node);
      if (meaning)
        await (meaning.kind === "alias" ? noteValue(plan, meaning.item.expression) : noteColumn(plan, meaning.column));
      else noteUnstored(plan, node.parts[0].value);
    }
  }

  /** The binder is not told the columns of a table that is not stored. */
  function noteUnstored({ whole }: SelectPlan, qualifier?: string): void {
    const unstored = whole.pieces.filter(({ stored }) => !stored);
    const piece = unstored.find(({ alias }) => sameName(qualifier, alias)) ?? unstored.at(0);
    if (piece) read.add(piece);
  }

  async function noteColumn(plan: SelectPlan, { sources }: ResolvedColumn): Promise<void> {
    for (const { table, index } of sources) {
      const piece = plan.whole.pieces.find(({ node }) => node === table);
      if (!piece?.stored) continue;
      read.add(piece);
      const { columns } = piece.stored;
      for (const inner of innerPlans(plans, piece).filter(({ isGrouped }) => !isGrouped)) {
        const outputs = (await outputsOf(binder, inner.select).catch(ignoreIfCannotRunAlone)) ?? [];
        const output =
          outputs.length === columns.length
            ? outputs[index]
            : outputs.find((each) => sameName(nameOfOutput(each), columns[index].name));
        if (!output) noteUnstored(inner);
        const written = output?.expression ?? output?.starred[0].replacement;
        if (written) await noteValue(inner, written);
        for (const column of output?.starred ?? []) await noteColumn(inner, column);
      }
    }
  }

  for (const value of values) await noteValue(top, value);
  return read;
}
