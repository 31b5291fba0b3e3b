import { memoize } from "../../../model/memoize.ts";
import type { Cell } from "../../../model/workspace.ts";
import { parse } from "../../../sql/grammar/parse.ts";
import { foldName } from "../../../sql/names.ts";
import { checkSingleQuery } from "../../../sql/statements/single-query.ts";
import type { Expression } from "../../../sql/tree/expressions.ts";
import { nodesOf, type SqlNode } from "../../../sql/tree/walk.ts";

/** All the nodes of a cell's query. */
export const syntaxOf = memoize((cell: Cell): SqlNode[] => {
  const checked = checkSingleQuery(cell.sql);
  const parsed = checked.ok ? parse(checked.query) : undefined;
  return parsed?.ok ? nodesOf(parsed.query) : [];
});

export function isNull(node: SqlNode): boolean {
  return node.kind === "literal" && node.type === "null";
}

/** A CASE or an `if`. `tests` are what decides, which in `CASE x WHEN` is just `x`. */
export interface Choice {
  tests: Expression[];
  results: Expression[];
  otherwise?: Expression;
}

export function choiceIn(node: SqlNode): Choice | undefined {
  if (node.kind === "case") {
    const { operand, branches, otherwise } = node;
    const tests = operand ? [operand] : branches.map(({ when }) => when);
    return { tests, results: branches.map(({ result }) => result), otherwise };
  }
  if (node.kind !== "call" || foldName(node.name.value) !== "if") return undefined;
  const [test, result, otherwise] = node.arguments;
  return { tests: [test], results: [result], otherwise };
}
