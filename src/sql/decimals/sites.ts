import { bindingsOf, isSubquery, nameOf } from "../binder/bindings.ts";
import { Ctes } from "../binder/ctes.ts";
import { foldName, quoteName } from "../names.ts";
import type { Splice } from "../splice.ts";
import { contains } from "../tokens.ts";
import type { Expression } from "../tree/expressions.ts";
import type { Query, QueryBody, SetOperation } from "../tree/queries.ts";
import type { Join, Table, Unpivot } from "../tree/tables.ts";
import { childrenOf, nodesOf, type SqlNode } from "../tree/walk.ts";
import { castQuery, castTable, rowOf, type Site } from "./site.ts";
import { merged, valueSites } from "./value-sites.ts";
import { common, decidedBy, widen, widenFields } from "./widen.ts";

/** As far as the text tells, each comes after those that decide its operands' types. */
export function sitesIn(query: Query): Site[] {
  const ctes = new Ctes(query);
  const sites: Site[] = [];
  const ancestors: SqlNode[] = [];
  const visit = (node: SqlNode): void => {
    ancestors.push(node);
    const children = childrenOf(node).sort((a, b) => Number(b.kind === "from") - Number(a.kind === "from"));
    for (const child of children) visit(child);
    ancestors.pop();
    sites.push(...valueSites(node), ...tableSites(node, ancestors, ctes));
  };
  visit(query);
  return sites;
}

/** `ancestors` ends with the node's parent. */
function tableSites(node: SqlNode, ancestors: readonly SqlNode[], ctes: Ctes): Site[] {
  const parent = ancestors.at(-1);
  switch (node.kind) {
    case "set-operation":
      if (isRecursion(node, ctes)) return [recursion(node)];
      return parent?.kind === "set-operation" && parent.isByName === node.isByName && !isRecursion(parent, ctes)
        ? []
        : [setOperation(node)];
    case "join": {
      const above = ancestors.findLast((each) => !isBracket(each));
      return above?.kind === "join" ? [] : fullJoins(node);
    }
    case "unpivot":
      return unpivot(node, parent?.kind === "pivoted-table");
    default:
      return [];
  }
}

function isRecursion(union: SetOperation, ctes: Ctes): boolean {
  return nodesOf(union.right).some((node) => {
    const cte = node.kind === "named-table" ? ctes.of(node) : undefined;
    let body: QueryBody | undefined = cte && contains(cte, union) ? cte.body : undefined;
    while (body?.kind === "subquery") body = body.query.body;
    return body === union;
  });
}

/** Every later row is cast to the types of the first ones. */
function recursion({ left, right }: SetOperation): Site {
  const firstDecides = decidedBy((operand) => operand === 0);
  return {
    nodes: [left, right],
    risk: "any-fraction",
    isRecursive: true,
    probe: (ask, text) => ({
      start: right.start,
      end: right.end,
      text: ` SELECT ${ask([rowOf(text(left)), rowOf(text(right))])}`,
    }),
    casts: (types) => castQuery(left, types[0], widenFields(types, firstDecides, (_, place) => String(place))[0]),
  };
}

function setOperation(top: SetOperation): Site {
  const branchesOf = (body: QueryBody): QueryBody[] =>
    body.kind === "set-operation" && body.isByName === top.isByName
      ? [...branchesOf(body.left), ...branchesOf(body.right)]
      : [body];
  const branches = branchesOf(top);
  return {
    nodes: branches,
    risk: "common",
    probe: (ask, text) => ({
      start: top.start,
      end: top.end,
      text: ` SELECT ${ask(branches.map((branch) => rowOf(text(branch))))}`,
    }),
    casts: (types) =>
      widenFields(types, common, (name, place) => (top.isByName ? foldName(name) : String(place))).flatMap((type, i) =>
        castQuery(branches[i], types[i], type),
      ),
  };
}

function isBracket(node: SqlNode): boolean {
  return node.kind === "parenthesized-table" && !isSubquery(node);
}

function aliasOf(table: Table): string | undefined {
  return table.kind === "join" || isBracket(table) ? undefined : nameOf(table)?.value;
}

/** A column that a full join matches by name holds the values of both sides. */
function fullJoins(top: Join): Site[] {
  const joinsIn = (table: Table): Join[] => {
    if (table.kind === "join") return [table, ...joinsIn(table.left), ...joinsIn(table.right)];
    return table.kind === "parenthesized-table" && isBracket(table) ? joinsIn(table.table) : [];
  };
  const joins = joinsIn(top).filter(({ type, using, isNatural }) => type === "full" && (using || isNatural));
  if (joins.length === 0) return [];
  const tables = [...new Set(bindingsOf(joins).map(({ table }) => table))];
  const names = new Set(joins.flatMap(({ using = [] }) => using.map(({ value }) => foldName(value))));
  const isMerged = (name: string): boolean => names.has(foldName(name)) || joins.some(({ isNatural }) => isNatural);
  return [
    {
      nodes: tables,
      risk: "common",
      probe: (ask, text) => ({
        start: top.start,
        end: top.end,
        text: `(SELECT ${ask(tables.map((table) => rowOf(`FROM ${text(table)}`)))})`,
      }),
      casts: (types) =>
        widenFields(types, common, (name) => (isMerged(name) ? foldName(name) : undefined)).flatMap((type, i) =>
          castTable(tables[i], aliasOf(tables[i]), types[i], type),
        ),
    },
  ];
}

function unpivot(node: Unpivot, isTable: boolean): Site[] {
  const { source, start, end } = node;
  const standIn = (query: string): Splice => ({
    start,
    end,
    text: isTable ? `(${query})` : ` ${query}`,
  });
  const items = node.on.map(({ expression }) => expression);
  const [first] = items;
  const groups: Expression[][] =
    first.kind === "row"
      ? first.items.map((_, i) => items.flatMap((item) => (item.kind === "row" ? (item.items[i] ?? []) : [])))
      : [items];

  return groups.flatMap((group): Site[] => {
    if (!group.every(({ kind }) => ["column", "columns", "star", "literal"].includes(kind))) {
      return merged(group).map((site) => ({
        ...site,
        probe: (ask, text) => standIn(`SELECT ${site.probe(ask, text).text} FROM ${text(source)}`),
      }));
    }
    return [
      {
        nodes: [source],
        risk: "common",
        probe(ask, text) {
          // Text stands for a column's name here.
          const list = group.map((item) => (item.kind === "literal" ? quoteName(item.value) : text(item)));
          return standIn(`SELECT ${ask([rowOf(`SELECT ${list.join(", ")} FROM ${text(source)}`)])}`);
        },
        casts([row]) {
          if (row.kind !== "struct") return [];
          const types = row.fields.map(({ type }) => type);
          const fields = widen(types, common).map((type, i) => ({ ...row.fields[i], type }));
          return castTable(source, aliasOf(source), row, { ...row, fields });
        },
      },
    ];
  });
}
