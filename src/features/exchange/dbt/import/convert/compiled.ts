import { groupedBy } from "../../../../../model/collections.ts";
import { splice } from "../../../../../sql/splice.ts";
import { isWordOrQuoted, keyAt, matchBrackets } from "../../../../../sql/token-list.ts";
import { tokenize } from "../../../../../sql/tokens.ts";
import { Unsupported } from "../jinja/values.ts";
import { type Resource } from "../parse/contents.ts";
import type { Context } from "./context.ts";
import type { Placed } from "./relations.ts";

const EPHEMERAL = "__dbt__cte__";

/** dbt pastes ephemeral models in as CTEs, and here they are cells. */
function withoutInjectedCtes(sql: string): string {
  const tokens = tokenize(sql);
  const partners = matchBrackets(tokens);
  const first = tokens.findIndex(
    ({ key }, at) => key.startsWith(EPHEMERAL) && keyAt(tokens, at + 1) === "as" && keyAt(tokens, at + 2) === "(",
  );
  if (first < 1) return sql;
  let next = first;
  while (keyAt(tokens, next).startsWith(EPHEMERAL)) {
    const close = partners.get(next + 2);
    if (close === undefined) return sql;
    if (keyAt(tokens, close + 1) !== ",")
      return splice(sql, [{ start: tokens[first - 1].start, end: tokens[close].end, text: "" }]);
    next = close + 2;
  }
  return splice(sql, [{ start: tokens[first].start, end: tokens[next - 1].end, text: "" }]);
}

/** Finds the nodes in a manifest's compiled SQL. */
export function readCompiled(
  resource: Resource,
  compiled: string,
  { byId, byRelation, nameOf }: Context,
): { text: string; places: Placed[] } {
  const text = withoutInjectedCtes(compiled);
  const tokens = tokenize(text.replaceAll("`", '"'));
  const places: Placed[] = [];
  let readsItself = false;
  // For dbt-duckdb a source can be a file, as in 'data/orders.csv' or read_csv(…).
  const files = (resource.dependsOn ?? [])
    .flatMap((id) => byId.get(id) ?? [])
    .filter(({ relation }) => /[')]$/.test(relation ?? ""));
  for (let at = 0; at < tokens.length; at++) {
    const { start } = tokens[at];
    if (start < (places.at(-1)?.end ?? 0)) continue;
    const file = files.find(({ relation = "" }) => text.startsWith(relation, start));
    if (file?.relation && /^(from|join|,|\()$/.test(keyAt(tokens, at - 1))) {
      places.push({ start, end: start + file.relation.length, name: nameOf(file), identifier: file.identifier });
      continue;
    }
    if (!isWordOrQuoted(tokens[at]) || keyAt(tokens, at - 1) === ".") continue;
    const parts = [tokens[at]];
    while (
      parts.length < 3 &&
      keyAt(tokens, at + parts.length * 2 - 1) === "." &&
      isWordOrQuoted(tokens[at + parts.length * 2])
    ) {
      parts.push(tokens[at + parts.length * 2]);
    }
    for (; parts.length > 0; parts.pop()) {
      const span = { start: parts[0].start, end: parts[parts.length - 1].end };
      const all = byRelation.get(text.slice(span.start, span.end)) ?? [];
      const input = all.find(({ id }) => resource.dependsOn?.includes(id));
      const found = input ?? (parts.length > 1 ? all.at(0) : undefined);
      if (!found) continue;
      readsItself ||= found.id === resource.id;
      places.push({ ...span, name: nameOf(found), identifier: found.identifier });
      break;
    }
  }
  if (readsItself) {
    throw new Unsupported("its compiled SQL may select only the rows that are new since dbt last ran");
  }
  return { text, places };
}

/** The resources by the text that compiled SQL has for them. A source and a seed can be one table. */
export function relationsOf(resources: readonly Resource[]): Map<string, Resource[]> {
  return groupedBy(
    resources.filter(({ kind }) => kind !== "test"),
    ({ config, identifier, relation }) =>
      config.materialized === "ephemeral" ? EPHEMERAL + identifier : (relation ?? ""),
  );
}
