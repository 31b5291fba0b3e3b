import { columnsOfRule } from "../../../model/checks/reads.ts";
import type { CheckRun } from "../../../model/history/runs.ts";
import type { ColumnFlow, InputColumn, Role } from "../../../sql/lineage/flow.ts";
import { foldName } from "../../../sql/names.ts";
import { facet, type Facets } from "./spec.ts";
import { columnsToTell, type TableSchema } from "./withheld.ts";

export function schemaFacet(shape: TableSchema): Facets {
  const fields = columnsToTell(shape)?.map(({ name, type }, at) => ({ name, type, ordinal_position: at + 1 }));
  return fields ? facet("schema", { fields }) : {};
}

const DIRECT: Partial<Record<ColumnFlow["kind"], string>> = {
  copied: "IDENTITY",
  renamed: "IDENTITY",
  computed: "TRANSFORMATION",
  aggregated: "AGGREGATION",
};

const INDIRECT: Record<Role, string> = {
  filter: "FILTER",
  join: "JOIN",
  group: "GROUP_BY",
  order: "SORT",
  window: "WINDOW",
};

function inputFields(namespace: string, { kind, from, indirect }: ColumnFlow): object[] {
  const fields = new Map<string, { namespace: string; name: string; field: string; transformations: object[] }>();
  const add = ({ table, column }: InputColumn, type: string, subtype: string | undefined): void => {
    const key = JSON.stringify([table, column]);
    const field = fields.get(key) ?? { namespace, name: table, field: column, transformations: [] };
    field.transformations.push({ type, subtype });
    fields.set(key, field);
  };
  for (const input of from ?? []) add(input, "DIRECT", DIRECT[kind]);
  for (const input of indirect ?? []) add(input, "INDIRECT", INDIRECT[input.role]);
  return [...fields.values()];
}

/** An unknown column is left out, because an empty list says that it is a constant. */
export function columnLineageFacet(namespace: string, flows: readonly ColumnFlow[]): Facets {
  const known = flows.filter(({ from }) => from !== null);
  const fields = known.map((flow) => [flow.column, { inputFields: inputFields(namespace, flow) }]);
  return fields.length > 0 ? facet("columnLineage", { fields: Object.fromEntries(fields) }) : {};
}

/** What a check asks, without a value that it accepts or a name among `withheld`. */
export function assertionName({ rule, description }: CheckRun, withheld: ReadonlySet<string>): string {
  const named = [...columnsOfRule(rule), ...("otherColumn" in rule ? [rule.otherColumn] : [])];
  if (named.some((name) => withheld.has(foldName(name)))) return `a check of a pivoted column (${rule.kind})`;
  return rule.kind === "accepted-values" ? `${rule.column} is one of the accepted values` : description;
}

/** A check's `detail` stays out, since it can hold totals and the engine's messages. */
export function assertionsFacet(checks: readonly CheckRun[], withheld: ReadonlySet<string>): Facets {
  const assertions = checks.map((check) => {
    const { rule, outcome, severity, count } = check;
    const columns = columnsOfRule(rule);
    return {
      assertion: rule.kind === "query" ? "custom_sql" : rule.kind.replaceAll("-", "_"),
      name: assertionName(check, withheld),
      success: outcome === "passed",
      severity: severity === "block" ? "error" : "warn",
      ...(columns.length === 1 && !withheld.has(foldName(columns[0])) && { column: columns[0] }),
      ...(rule.kind === "query" && { content: rule.sql, contentType: "sql" }),
      params: { outcome, offendingRows: count },
    };
  });
  return facet("dataQualityAssertions", { assertions });
}
