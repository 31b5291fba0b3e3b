import type { CheckResult, Rule } from "../check.ts";
import type { PlacedCheck } from "../checks/list.ts";
import { columnsOfRule, findColumn, type RuleOf } from "../checks/reads.ts";
import { isTableNode, tableOf } from "../kinds.ts";
import { formatValue } from "../report/format-number.ts";
import { isFloatType, isNumericType } from "../table.ts";
import { valuesLabel } from "../type-words.ts";
import { typedListOf, unfilledRows } from "../typed/unfilled.ts";
import { counted, listSome } from "../wording.ts";
import { findNode, getNode, type Workspace } from "../workspace.ts";
import { oldestFile } from "./file-age.ts";
import type { Analysis } from "./freshness.ts";

/** How the values of two columns are matched. Text and numbers meet as text, so that '007' is not 7. */
export function comparisonOf(a: string, b: string): "values" | "digits" | "text" {
  if (a === b || [a, b].every((type) => /^(DATE|TIMESTAMP(_[MN]?S)?)$/.test(type))) return "values";
  return isNumericType(a) && isNumericType(b) ? "digits" : "text";
}

/** Why the check cannot be evaluated on these tables, as a sentence. */
export function faultOf(analysis: Analysis, { node, check: { rule } }: PlacedCheck): string | undefined {
  const wanted = columnsOfRule(rule).map((name) => ({ table: node, name }));
  if ("node" in rule) {
    const other = findNode(analysis.workspace, rule.node);
    if (!isTableNode(other)) return "The table that it compares with has been deleted. Edit the check, or remove it.";
    wanted.push({ table: other, name: rule.otherColumn });
  }
  for (const { table, name } of wanted) {
    const column = findColumn(analysis, table.id, name);
    if (!column) return `${table.name} has no column ${name}. Edit the check, or remove it.`;
    if (rule.kind === "totals-agree" && !isNumericType(column.type)) {
      return `${table.name}.${name} holds ${valuesLabel(column.type)}, so it has no total. Choose a column of numbers.`;
    }
  }
  if (rule.kind === "file-age" && !oldestFile(analysis, node.id)) {
    return `No file with a date stands behind ${node.name}. Put the check on a source that reads files.`;
  }
  return undefined;
}

/** What was found, as sentences under today's names. The finding must be for the present tables. */
export function detailOf(analysis: Analysis, placed: PlacedCheck, finding: CheckResult): string {
  const fault = faultOf(analysis, placed);
  if (fault !== undefined || finding.state === "error") return fault ?? finding.message ?? "It could not be evaluated.";

  const { node, check } = placed;
  const { rule } = check;
  const { count, nulls = 0 } = finding;
  const rowCount = tableOf(node, analysis.outcomes)?.rowCount ?? 0;
  const have = (rows: number): string => `${counted(rows, "row")} ${rows === 1 ? "has" : "have"}`;
  const byRow = (offence: string): string => {
    const checked = rowCount === 0 ? "There are no rows to check." : `True of ${counted(rowCount - nulls, "row")}.`;
    const left = nulls > 0 ? ` ${have(nulls)} NULL, which this check leaves alone.` : "";
    return (count > 0 ? `${have(count)} ${offence}.` : checked) + left;
  };
  switch (rule.kind) {
    case "not-null":
      return byRow(`no ${rule.column}`);
    case "unique":
      return byRow(`the same ${rule.columns.join(" and ")} as another`);
    case "accepted-values":
      return byRow("another value");
    case "relationship": {
      const [own, other] = typesOf(analysis, placed, rule);
      const asText = comparisonOf(own, other) === "text" ? ` ${own} and ${other} are compared as text.` : "";
      return (
        byRow(`a value that is not in ${getNode(analysis.workspace, rule.node).name}`) +
        asText +
        unfilledWords(analysis.workspace, rule)
      );
    }
    case "row-count":
      return `It has ${counted(rowCount, "row")}.`;
    case "totals-agree": {
      const { own = "", other = "", difference = "" } = finding.totals ?? {};
      const { separators } = analysis.workspace;
      const grouped = (digits: string): string => formatValue(digits, "DECIMAL(38,9)", { style: "number", separators });
      if (!/[1-9]/.test(difference)) return `Both totals are ${grouped(own)}.`;
      const there = `${grouped(other)} in ${getNode(analysis.workspace, rule.node).name}`;
      const mayDrift =
        finding.state === "failed" && !rule.tolerance && typesOf(analysis, placed, rule).some(isFloatType);
      const advice = mayDrift ? " Floating-point numbers are not exact: use DECIMAL, or allow a difference." : "";
      return `The total is ${grouped(own)} here and ${there}, a difference of ${grouped(difference)}.${advice}`;
    }
    case "file-age": {
      const { file, event, day, days = 0 } = oldestFile(analysis, node.id) ?? {};
      return `${file} was ${event} on ${day}, ${days === 0 ? "today" : `${counted(days, "day")} ago`}.`;
    }
    case "query":
      return `The query returns ${count === 0 ? "no rows" : counted(count, "row")}.`;
  }
}

function unfilledWords(workspace: Workspace, rule: Rule): string {
  const list = typedListOf(workspace, rule);
  const values = list ? unfilledRows(list).map((row) => list.source.typed.rows[row][list.column] ?? "") : [];
  return list && values.length > 0 ? ` In ${list.source.name}, nothing is filled in for ${listSome(values)}.` : "";
}

function typesOf(analysis: Analysis, { node }: PlacedCheck, rule: RuleOf<"relationship" | "totals-agree">): string[] {
  const columns = [findColumn(analysis, node.id, rule.column), findColumn(analysis, rule.node, rule.otherColumn)];
  return columns.map((column) => column?.type ?? "");
}
