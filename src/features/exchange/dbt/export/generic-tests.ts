import type { Rule } from "../../../../model/check.ts";
import { findColumn } from "../../../../model/checks/reads.ts";
import { comparisonOf } from "../../../../model/freshness/check-detail.ts";
import type { Analysis } from "../../../../model/freshness/freshness.ts";
import { isNumericType } from "../../../../model/table.ts";
import type { NodeId } from "../../../../model/workspace.ts";
import { quoteIfNeeded } from "../../../../sql/names.ts";
import type { DbtNames } from "./names.ts";

export interface GenericTest {
  column: string;
  macro: "not_null" | "unique" | "accepted_values" | "relationships";
  arguments?: object;
}

/** dbt renders these as Jinja, takes what looks like a call for one, and pastes them into SQL unescaped. */
function isInert(text: string): boolean {
  return !/['"{}\p{Cc}]|^\s*(env_var|ref|var|source|doc)\s*\(/u.test(text);
}

/** Undefined where none of dbt's own tests says the same. */
export function genericTest(analysis: Analysis, node: NodeId, rule: Rule, names: DbtNames): GenericTest | undefined {
  const column =
    rule.kind === "unique" && rule.columns.length === 1 ? rule.columns[0] : "column" in rule && rule.column;
  if (!column || !isInert(column)) return undefined;
  const type = findColumn(analysis, node, column)?.type;
  switch (rule.kind) {
    case "not-null":
      return { column, macro: "not_null" };
    case "unique":
      return { column, macro: "unique" };
    case "accepted-values": {
      const { values } = rule;
      if (values.length === 0 || !values.every(isInert)) return undefined;
      if (type === undefined || type === "VARCHAR") return { column, macro: "accepted_values", arguments: { values } };
      const isNumbers = isNumericType(type) && values.every((value) => /^-?(0|[1-9]\d*)(\.\d+)?$/.test(value));
      return isNumbers ? { column, macro: "accepted_values", arguments: { values, quote: false } } : undefined;
    }
    case "relationship": {
      const field = rule.otherColumn;
      const otherType = findColumn(analysis, rule.node, field)?.type;
      if (quoteIfNeeded(field) !== field || (type && otherType && comparisonOf(type, otherType) === "text"))
        return undefined;
      return { column, macro: "relationships", arguments: { to: names.relation(rule.node), field } };
    }
    default:
      return undefined;
  }
}
