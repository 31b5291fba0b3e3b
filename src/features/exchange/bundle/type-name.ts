import { DEEPEST_NESTING } from "./limits.ts";

const QUOTED = /(?:'[^']*')+|(?:"[^"]*")+/g;
const PLAIN = String.raw`\w+(?: WITH TIME ZONE| COLLATE [\w.]+)?(?:\[\d*\])*`;
const INNERMOST = new RegExp(
  String.raw`\b(?:DECIMAL\(\d+,\d+\)|ENUM\((?:''(?:, '')*)?\)|MAP\(${PLAIN}, ${PLAIN}\)` +
    String.raw`|(?:STRUCT|UNION)\(\w+ ${PLAIN}(?:, \w+ ${PLAIN})*\))`,
  "g",
);
const WHOLE = new RegExp(`^${PLAIN}$`);

/** Whether the text has the form in which DuckDB spells a type, and so can be nothing else where it stands in SQL. */
export function isTypeName(type: string): boolean {
  if (type.includes("\0")) return false;
  let rest = type.replace(QUOTED, (quoted) => (quoted.startsWith("'") ? "''" : "name"));
  for (let depth = 0; depth < DEEPEST_NESTING && rest.includes("("); depth++) rest = rest.replace(INNERMOST, "TYPE");
  return WHOLE.test(rest);
}
