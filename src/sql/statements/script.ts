import { foldName } from "../names.ts";
import { readReferences } from "../references/references.ts";
import { isWordOrQuoted, keyAt } from "../token-list.ts";
import { tokenize, type Token } from "../tokens.ts";
import { checkSingleQuery } from "./single-query.ts";

export interface ScriptStep {
  /** The table or view that the statement creates. Absent for a bare query. */
  creates?: string;
  /** The query, with the comments that stood before its statement. */
  sql: string;
}

function statementsOf(script: string): Token[][] {
  const statements: Token[][] = [[]];
  for (const token of tokenize(script)) {
    if (token.key === ";") statements.push([]);
    else statements[statements.length - 1].push(token);
  }
  return statements.filter(({ length }) => length > 0);
}

/** `CREATE [OR REPLACE] [TEMP] TABLE|VIEW name AS`. A schema or a list of columns would be lost, so neither counts. */
function creation(tokens: Token[]): { name: string; body: Token } | undefined {
  if (keyAt(tokens, 0) !== "create") return undefined;
  let at = keyAt(tokens, 1) === "or" && keyAt(tokens, 2) === "replace" ? 3 : 1;
  if (["temp", "temporary"].includes(keyAt(tokens, at))) at++;
  const [kind, name, as, body] = [0, 1, 2, 3].map((offset) => tokens.at(at + offset));
  const fits = (kind?.key === "table" || kind?.key === "view") && isWordOrQuoted(name) && as?.key === "as";
  return fits && name && body ? { name: name.value, body } : undefined;
}

/** The name in `DROP TABLE|VIEW IF EXISTS name`. */
function cleared(tokens: Token[]): string | undefined {
  const words = tokens.slice(0, -1).map(({ key }) => key);
  return /^drop (table|view) if exists$/.test(words.join(" ")) ? tokens.at(-1)?.value : undefined;
}

/**
 * A script's queries, where running each as a cell gives what running the script would. Undefined where it would not:
 * for any other statement, a table that is made twice, or one that is read before it is made.
 */
export function splitScript(script: string): ScriptStep[] | undefined {
  const steps: ScriptStep[] = [];
  const [met, toCreate] = [new Set<string>(), new Set<string>()];
  let [from, comments] = [0, ""];
  for (const tokens of statementsOf(script)) {
    const [start, end] = [tokens[0].start, tokens[tokens.length - 1].end];
    comments += commentsIn(script.slice(from, start));
    from = end;
    const dropped = cleared(tokens);
    if (dropped !== undefined) {
      if (met.has(foldName(dropped))) return undefined;
      toCreate.add(foldName(dropped));
      continue;
    }
    const created = creation(tokens);
    const sql = comments + script.slice(created?.body.start ?? start, end);
    comments = "";
    if (!checkSingleQuery(sql).ok) return undefined;
    for (const { name } of readReferences(sql).tables) met.add(foldName(name));
    if (created) {
      if (met.has(foldName(created.name))) return undefined;
      met.add(foldName(created.name));
      toCreate.delete(foldName(created.name));
    }
    steps.push({ creates: created?.name, sql });
  }
  const last = steps.at(-1);
  if (!last || toCreate.size > 0) return undefined;
  last.sql = `${last.sql}\n${commentsIn(script.slice(from))}`.trimEnd();
  return steps;
}

/** Of text between two statements, which holds only semicolons, space and comments. */
function commentsIn(gap: string): string {
  const kept = tokenize(gap).reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), gap);
  return kept.trim() === "" ? "" : `${kept.trim()}\n`;
}
