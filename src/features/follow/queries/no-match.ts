import type { Span } from "../../../sql/tokens.ts";
import type { Expression } from "../../../sql/tree/expressions.ts";
import { conjunctsOf, nodesOf } from "../../../sql/tree/walk.ts";
import { sideLabel, sideSql, type JoinSide, type JoinStep } from "./plan.ts";
import { ignoreIfCannotRunAlone, type StagedQuery } from "./staged-query.ts";

export function isKey(part: Expression): boolean {
  const hasColumn = (operand: Expression): boolean => nodesOf(operand).some(({ kind }) => kind === "column");
  return part.kind === "operation" && part.operator === "=" && part.operands.every(hasColumn);
}

/** The keys are tried first, since the other parts only narrow what those pair. */
async function failingPart(
  staged: StagedQuery,
  { on, left, right }: JoinStep,
  mark: string,
): Promise<Expression | undefined> {
  const parts = conjunctsOf(on).toSorted((a, b) => Number(isKey(b)) - Number(isKey(a)));
  if (parts.length < 2) return undefined;
  const pairs = {
    pieces: [],
    from: `${left.from}, ${right.from}`,
    conditions: [...left.conditions, ...right.conditions],
  };
  const passed = [mark];
  for (const part of parts) {
    passed.push(staged.text(part));
    if (!(await staged.hasRows(sideSql(pairs, [], passed)))) return part;
  }
  return undefined;
}

/** Why the marked rows of a join find no match in its `other` side. The span is in the SQL as it is run. */
export async function noMatch(
  staged: StagedQuery,
  join: JoinStep,
  other: JoinSide,
  mark: string,
): Promise<{ span: Span; reason: string }> {
  const part = await failingPart(staged, join, mark).catch(ignoreIfCannotRunAlone);
  const why = part ? `: the join fails at ${staged.quote(part)}` : "";
  return { span: part ?? join.span, reason: `It finds no match in ${sideLabel(other)}${why}.` };
}
