import { parse } from "../grammar/parse.ts";
import { wordSet } from "../keywords.ts";
import { foldName } from "../names.ts";
import type { Token } from "../tokens.ts";
import type { Query } from "../tree/queries.ts";
import { nodesOf, type SqlNode } from "../tree/walk.ts";
import { decimalType, precisionOf, WIDEST_DECIMAL, type SqlType } from "../types.ts";
import { sitesIn } from "./sites.ts";
import { common } from "./widen.ts";

/** All that a query reads: the columns of its tables, and its parameters as literals. */
export interface QueryInputs {
  columns: readonly { name: string; type: string }[];
  parameters: readonly string[];
}

const SAME_TYPE = wordSet("min max abs first last any_value");
const RESHAPING = ["pivot", "unpivot", "function-table", "struct"];

/**
 * Whether the query could have rounded a decimal when it ran without casts. It needs no engine, and so errs towards
 * true, but it clears the ordinary cases: a single scale, or types that are all narrow.
 */
export function mayRound(sql: string, around: QueryInputs): boolean {
  const parsed = parse(sql);
  const { tokens } = parsed;
  const words = new Set(tokens.map(({ key }) => key));
  const scales = scalesIn(tokens, around);
  const hasFloats = words.has("/") || words.has("avg") || around.columns.some(({ type }) => /DOUBLE|FLOAT/.test(type));
  if (!parsed.ok) return scales.size > 0;
  const hasOneScale = scales.size === 1 && !scales.has("any") && !makesScales(parsed.query);
  const typeOf = typeGuesser(sql, parsed.query, around);

  return sitesIn(parsed.query).some(({ risk, nodes }) => {
    if (risk === "any-fraction") return scales.size > 0 || hasFloats;
    if (scales.size === 0 || hasOneScale) return false;
    const types = nodes.flatMap((node) => typeOf(node) ?? []);
    return types.length < nodes.length || common(types).some((type, i) => type !== types[i]);
  });
}

/** The scales that are written in the query or come into it. */
function scalesIn(tokens: readonly Token[], { columns, parameters }: QueryInputs): Set<number | "any"> {
  const literals = [...tokens.flatMap(({ kind, value }) => (/number|string/.test(kind) ? value : [])), ...parameters];
  const types = columns.flatMap(({ type }) => type.match(/DECIMAL\(\d+,\d+\)/g) ?? []);
  const scales = new Set<number | "any">([
    ...literals.flatMap((text) => /^\s*[-+]?[\d_]*\.(\d*)\s*$/.exec(text)?.[1].length ?? []),
    ...types.map((type) => precisionOf(type)?.scale ?? "any"),
  ]);
  if (tokens.some(({ key }) => ["decimal", "numeric", "dec"].includes(key))) scales.add("any");
  return scales;
}

function makesScales(query: Query): boolean {
  return nodesOf(query).some((node) =>
    node.kind === "call"
      ? /round|trunc|floor|ceil|multiply|median|mad|_cont/i.test(node.name.value)
      : node.kind === "operation" && node.operator === "*",
  );
}

/** Gives undefined wherever it would take a binder to tell. */
function typeGuesser(sql: string, query: Query, { columns }: QueryInputs): (node: SqlNode) => SqlType | undefined {
  const ownNames = new Set<string>();
  let isReshaped = false;
  for (const node of nodesOf(query)) {
    isReshaped ||= RESHAPING.includes(node.kind) || node.kind === "set-operation" || node.kind === "columns";
    const names = [
      ...("alias" in node && node.alias ? [node.alias.name, ...node.alias.columns] : []),
      ...(node.kind === "cte" ? node.columns : "parameters" in node ? node.parameters : []),
      ...(node.kind === "join" ? (node.using ?? []) : []),
    ];
    for (const { value } of names) ownNames.add(foldName(value));
  }

  const named = (text: string): SqlType | undefined => {
    const digits = precisionOf(text);
    return digits ? { kind: "exact", text, ...digits } : /[([]/.test(text) ? undefined : { kind: "other", text };
  };

  function typeOf(node: SqlNode): SqlType | undefined {
    switch (node.kind) {
      case "parenthesized":
        return typeOf(node.expression);
      case "literal": {
        const [, whole, fraction] = (node.type === "number" && /^(\d*)\.(\d*)$/.exec(node.value)) || [];
        if (fraction !== undefined) return decimalType(whole.length, fraction.length);
        return /^\d{1,9}$/.test(node.value) ? named("INTEGER") : undefined;
      }
      case "column": {
        const name = foldName(node.parts[node.parts.length - 1].value);
        const types = new Set(columns.filter((column) => foldName(column.name) === name).map(({ type }) => type));
        const hasStructs = columns.some(({ type }) => type.includes("STRUCT"));
        return types.size === 1 && !ownNames.has(name) && !isReshaped && !hasStructs ? named([...types][0]) : undefined;
      }
      case "cast": {
        const text = sql.slice(node.type.start, node.type.end).toUpperCase().replaceAll(" ", "");
        return precisionOf(text) || /^(VARCHAR|DATE|TIMESTAMP|DOUBLE)$/.test(text) ? named(text) : undefined;
      }
      case "call": {
        const name = foldName(node.name.value);
        const type = node.receiver || node.arguments.length !== 1 ? undefined : typeOf(node.arguments[0]);
        if (name !== "sum" || type?.kind !== "exact") return SAME_TYPE.has(name) ? type : undefined;
        return type.text.startsWith("DECIMAL") ? decimalType(WIDEST_DECIMAL, type.scale) : named("HUGEINT");
      }
      case "operation": {
        const [a, b] = node.operands.map(typeOf);
        if (node.operands.length === 1) return node.operator === "-" ? a : undefined;
        if (node.operator === "/") return named("DOUBLE");
        if (a?.kind !== "exact" || b?.kind !== "exact") return undefined;
        if (node.operator === "*") return decimalType(a.whole + b.whole, a.scale + b.scale);
        const isSum = node.operator === "+" || node.operator === "-";
        return isSum ? decimalType(Math.max(a.whole, b.whole) + 1, Math.max(a.scale, b.scale)) : undefined;
      }
      default:
        return undefined;
    }
  }
  return typeOf;
}
