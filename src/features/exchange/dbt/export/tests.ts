import type { Rule } from "../../../../model/check.ts";
import { listedValueSql } from "../../../../model/checks/listed-value.ts";
import { findColumn, queryOf, type RuleOf } from "../../../../model/checks/reads.ts";
import { comparisonOf } from "../../../../model/freshness/check-detail.ts";
import type { Analysis } from "../../../../model/freshness/freshness.ts";
import { isFloatType, isNumericType } from "../../../../model/table.ts";
import type { NodeId } from "../../../../model/workspace.ts";
import { quoteIfNeeded, quoteName, quoteText } from "../../../../sql/names.ts";
import { digitsSql } from "../../../../sql/types.ts";
import { modelSql } from "./model-sql.ts";
import type { DbtNames } from "./names.ts";
import type { ProjectDraft } from "./properties.ts";
import { escapeJinja } from "./text.ts";

type TestableRule = Exclude<Rule, RuleOf<"file-age">>;

const nameSql = (name: string): string => escapeJinja(quoteName(name));

/** A template for a query that returns rows exactly when the check fails in Whence. */
export function singularTest(draft: ProjectDraft, node: NodeId, rule: TestableRule): string {
  const { analysis, names } = draft;
  const own = `{{ ${names.relation(node)} }}`;
  const typeOf = (id: NodeId, column: string): string => findColumn(analysis, id, column)?.type ?? "VARCHAR";
  switch (rule.kind) {
    case "not-null":
      return `SELECT * FROM ${own}\nWHERE ${nameSql(rule.column)} IS NULL\n`;
    case "unique": {
      const key = rule.columns.map(nameSql).join(", ");
      return `SELECT * FROM (SELECT ${key}, count(*) OVER (PARTITION BY ${key}) AS whence_copies FROM ${own}) AS counted\nWHERE whence_copies > 1\n`;
    }
    case "accepted-values":
      return `SELECT * FROM ${own}\nWHERE ${unacceptedSql(rule, typeOf(node, rule.column))}\n`;
    case "relationship": {
      const comparison = comparisonOf(typeOf(node, rule.column), typeOf(rule.node, rule.otherColumn));
      const [child, parent] = [`child.${nameSql(rule.column)}`, `parent.${nameSql(rule.otherColumn)}`];
      const spell = (value: string): string =>
        comparison === "digits" ? digitsSql(value) : comparison === "text" ? `CAST(${value} AS VARCHAR)` : value;
      const match = `SELECT 1 FROM {{ ${names.relation(rule.node)} }} AS parent WHERE ${spell(parent)} = ${spell(child)}`;
      return `SELECT * FROM ${own} AS child\nWHERE ${child} IS NOT NULL\n  AND NOT EXISTS (${match})\n`;
    }
    case "row-count": {
      const tooMany = rule.max === undefined ? "" : ` OR count(*) > ${rule.max}`;
      return `SELECT count(*) AS row_count FROM ${own}\nHAVING count(*) < ${rule.min ?? 0}${tooMany}\n`;
    }
    case "totals-agree": {
      const total = (id: NodeId, column: string, alias: string): string => {
        const value = `${nameSql(column)}${isFloatType(typeOf(id, column)) ? "::VARCHAR::DECIMAL(38,10)" : ""}`;
        return `(SELECT coalesce(sum(${value}), 0) AS ${alias}_total FROM {{ ${names.relation(id)} }}) AS ${alias}`;
      };
      const totals = `${total(node, rule.column, "own")},\n  ${total(rule.node, rule.otherColumn, "other")}`;
      return `SELECT * FROM\n  ${totals}\nWHERE abs(own_total - other_total) > ${rule.tolerance ?? 0}\n`;
    }
    case "query":
      // The query need not read the table that it guards.
      return `-- depends_on: ${own}\n${modelSql(draft, queryOf(rule)).text}`;
  }
}

function unacceptedSql({ column, values }: RuleOf<"accepted-values">, type: string): string {
  const spell = (value: string): string => listedValueSql(value, type);
  const name = nameSql(column);
  const listed = values.map((value) => spell(escapeJinja(quoteText(value))));
  return listed.length > 0 ? `${spell(name)} NOT IN (${listed.join(", ")})` : `${name} IS NOT NULL`;
}

export interface ColumnTest {
  column: string;
  macro: "not_null" | "unique" | "accepted_values" | "relationships";
  arguments?: object;
}

/** dbt renders these as Jinja, takes what looks like a call for one, and pastes them into SQL unescaped. */
function isInert(text: string): boolean {
  return !/['"{}\p{Cc}]|^\s*(env_var|ref|var|source|doc)\s*\(/u.test(text);
}

/** Undefined where none of dbt's own tests says the same. */
export function genericTest(analysis: Analysis, node: NodeId, rule: Rule, names: DbtNames): ColumnTest | undefined {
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
