import { foldName } from "../../../sql/names.ts";
import type { Call, Column } from "../../../sql/tree/expressions.ts";
import type { QueryBody, Select } from "../../../sql/tree/queries.ts";
import { childrenOf, type SqlNode } from "../../../sql/tree/walk.ts";
import type { Stage } from "./findings.ts";
import type { Repeats } from "./join-stage.ts";
import { labelOf, type JoinStep, type Plan } from "./plan.ts";
import type { Piece, Subject } from "./subject.ts";

export interface CountedJoin {
  plan: Plan;
  join: JoinStep;
  repeats: Repeats;
  stage: Stage;
}

type Plans = ReadonlyMap<Select, Plan>;

const ADDING = new Set(["sum", "fsum", "sumkahan", "kahan_sum", "avg", "favg", "mean", "count", "count_if", "countif"]);

/** Adds a warning to each join that repeats the very rows whose values an aggregate then adds up. */
export function warnOfDoubleCounting(subject: Subject, plans: Plans, joins: readonly CountedJoin[]): void {
  for (const plan of plans.values()) {
    const feeders = feedersOf(plans, plan);
    const calls = within(plan.select).filter(
      (node): node is Call => node.kind === "call" && ADDING.has(foldName(node.name.value)) && !node.isDistinct,
    );
    for (const call of calls) {
      const read = new Set<Piece>();
      for (const value of [call.receiver ?? [], call.arguments].flat()) noteRead(plans, plan, value, read);
      for (const { join, repeats, stage } of joins.filter((counted) => feeders.has(counted.plan))) {
        const side = sideRead(plans, join, read);
        if (!repeats[side]) continue;
        const rows = side === "both" ? "rows on both of its sides" : `rows of ${labelOf(join[side])}`;
        const warning = `This join repeats ${rows}, so ${subject.quote(call)} can count the same row more than once.`;
        if (!stage.warnings.includes(warning)) stage.warnings.push(warning);
      }
    }
  }
}

/** A value made from both sides, such as quantity times price, is repeated only where both sides are. */
function sideRead(plans: Plans, join: JoinStep, read: ReadonlySet<Piece>): keyof Repeats {
  const ends = [...read].filter(
    (piece) => !innerPlans(plans, piece).some(({ pieces }) => pieces.some((p) => read.has(p))),
  );
  const under = (pieces: Piece[]): Piece[] =>
    pieces.flatMap((piece) => [piece, ...innerPlans(plans, piece).flatMap((plan) => under(plan.pieces))]);
  const sides = (["left", "right"] as const).filter((side) => {
    const own = under(join[side].pieces);
    return join[side].pieces.some((piece) => read.has(piece)) && ends.every((piece) => own.includes(piece));
  });
  return sides.length === 1 ? sides[0] : "both";
}

/** The nodes of an expression or SELECT, but not those of the queries inside it. */
function within(node: SqlNode, skips: (node: SqlNode, parent: SqlNode) => boolean = () => false): SqlNode[] {
  const children = childrenOf(node).filter((child) => child.kind !== "query" && !skips(child, node));
  return [node, ...children.flatMap((child) => within(child, skips))];
}

function innerPlans(plans: Plans, { query }: Piece): Plan[] {
  const selects = (body: QueryBody): Select[] => {
    if (body.kind === "subquery") return selects(body.query.body);
    if (body.kind === "set-operation") return body.isAll ? [...selects(body.left), ...selects(body.right)] : [];
    return body.kind === "select" ? [body] : [];
  };
  return query ? selects(query.body).flatMap((select) => plans.get(select) ?? []) : [];
}

/** The SELECT, and those before it whose rows arrive without having been merged or picked from. */
function feedersOf(plans: Plans, plan: Plan): Set<Plan> {
  const found = new Set([plan]);
  for (const { whole } of found) {
    for (const inner of whole.pieces.flatMap((piece) => innerPlans(plans, piece))) {
      if (!inner.isGrouped && !inner.select.list?.isDistinct && !inner.select.qualify) found.add(inner);
    }
  }
  return found;
}

function noteRead(plans: Plans, plan: Plan, value: SqlNode, read: Set<Piece>): void {
  // What a CASE asks about only chooses among the values.
  const nodes = within(value, (node, parent) => parent.kind === "branch" && node === parent.when);
  for (const { parts } of nodes.filter((node): node is Column => node.kind === "column")) {
    const [first, second] = parts.map(({ value }) => foldName(value));
    const named = second && plan.whole.pieces.find(({ alias }) => foldName(alias) === first);
    noteColumn(plans, named ? [named] : plan.whole.pieces, named ? second : first, read);
  }
}

function noteColumn(plans: Plans, pieces: readonly Piece[], name: string, read: Set<Piece>): void {
  const placeIn = ({ stored }: Piece): number =>
    stored?.columns.findIndex((column) => foldName(column.name) === name) ?? -1;
  const piece = pieces.find((candidate) => placeIn(candidate) >= 0) ?? pieces.find(({ stored }) => !stored);
  if (!piece) return;
  read.add(piece);
  for (const plan of innerPlans(plans, piece).filter(({ isGrouped }) => !isGrouped)) {
    const items = plan.select.list?.items ?? [];
    const item =
      items.length === piece.stored?.columns.length && items.every(({ expression }) => expression.kind !== "star")
        ? items[placeIn(piece)]
        : items.find(({ alias, expression }) => {
            const given = alias?.name ?? (expression.kind === "column" ? expression.parts.at(-1) : undefined);
            return given && foldName(given.value) === name;
          });
    if (item) noteRead(plans, plan, item.expression, read);
    else noteColumn(plans, plan.whole.pieces, name, read);
  }
}
