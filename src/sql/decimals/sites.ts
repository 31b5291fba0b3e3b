import { cteFinder } from "../binder/ctes.ts";
import type { Query } from "../tree/queries.ts";
import { childrenOf, type SqlNode } from "../tree/walk.ts";
import type { Site } from "./site.ts";
import { tableSites } from "./table-sites.ts";
import { valueSites } from "./value-sites.ts";

/** As far as the text tells, each comes after those that decide its operands' types. */
export function sitesIn(query: Query): Site[] {
  const cteAt = cteFinder(query);
  const sites: Site[] = [];
  const ancestors: SqlNode[] = [];
  const visit = (node: SqlNode): void => {
    ancestors.push(node);
    const children = childrenOf(node).sort((a, b) => Number(b.kind === "from") - Number(a.kind === "from"));
    for (const child of children) visit(child);
    ancestors.pop();
    sites.push(...valueSites(node), ...tableSites(node, ancestors, cteAt));
  };
  visit(query);
  return sites;
}
