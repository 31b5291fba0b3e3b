import type { Rule } from "../../../../../model/check.ts";
import { Refusal } from "../../../../../model/refusal.ts";
import { foldName, quoteIfNeeded, quoteText } from "../../../../../sql/names.ts";
import { tokenize } from "../../../../../sql/tokens.ts";
import { validRule } from "../../../../checks/validate.ts";
import { literalCalls } from "../jinja/calls.ts";
import { render } from "../jinja/render.ts";
import { toStr } from "../jinja/text.ts";
import { causeOf, Unsupported } from "../jinja/values.ts";
import { varFunction, type VarRead } from "../jinja/variables.ts";
import { resourceLabel, type GenericTest, type Resource } from "../parse/contents.ts";
import { paced } from "../../../../../model/pace.ts";
import type { DbtCheck } from "../parse/project.ts";
import type { Context } from "./context.ts";
import type { ModelDraft } from "./draft.ts";
import { tableMeta } from "./exported.ts";
import { macroTest } from "./macro-tests.ts";
import { judged, judgedBy, severityOf, type Judged } from "./severity.ts";

const GENERIC = ["not_null", "unique", "accepted_values", "relationships"];

function isDbtsOwn({ name }: GenericTest, { ownMacros }: Context): boolean {
  return GENERIC.includes(name) && ["", "default__", "duckdb__"].every((to) => !ownMacros.has(`${to}test_${name}`));
}

/** The column that SQL names, unless it is an expression. */
function plainColumn(sql: string): string | undefined {
  const tokens = tokenize(sql);
  return tokens.length === 1 && ["word", "quoted"].includes(tokens[0].kind) ? tokens[0].value : undefined;
}

export function requiredKey({ owner, column = "" }: GenericTest): string {
  return `${owner} ${foldName(plainColumn(column) ?? column)}`;
}

function valueText(value: unknown): string {
  if (typeof value === "number" && Number.isInteger(value) && !Number.isSafeInteger(value)) {
    throw new Unsupported("one of its values is too long a number to read exactly");
  }
  if (typeof value === "boolean") return toStr(value);
  if (typeof value === "string" || typeof value === "bigint" || typeof value === "number") return String(value);
  throw new Unsupported("its values are not a plain list");
}

/** `required` holds the `requiredKey` of each column that has a blocking test of not_null on all its rows. */
export function ruleOfTest(
  test: GenericTest,
  node: string,
  required: ReadonlySet<string>,
  context: Context,
  reads: VarRead[],
): Rule {
  const { name, arguments: given, config } = test;
  const functions = new Map([["var", varFunction(context.contents.vars, context.budget, reads)]]);
  const text = (template: unknown, what: string): string => {
    if (typeof template !== "string" || template.trim() === "") throw new Unsupported(`it has no ${what}`);
    return render(template, functions, context.budget).text;
  };
  const own = text(test.column, "column");
  const where = config.where ? text(config.where, "condition") : undefined;
  // dbt counts the values that fail these two, and not their rows.
  const countsValues = judgedBy(config) !== "any" && (name === "unique" || name === "accepted_values");
  const column = where === undefined && !countsValues && judgedBy(config) !== "sql" ? plainColumn(own) : undefined;
  const rows = where === undefined ? quoteIfNeeded(node) : `(SELECT * FROM ${quoteIfNeeded(node)} WHERE ${where}\n)`;
  const query = (claim: string, sql: string): Rule => {
    return {
      kind: "query",
      title: `${plainColumn(own) ?? own} ${claim}${where === undefined ? "" : `, where ${where}`}`,
      sql,
    };
  };

  if (name === "not_null") {
    return column
      ? { kind: "not-null", column }
      : query("is never NULL", `SELECT * FROM ${rows} WHERE (${own}) IS NULL`);
  }
  if (name === "unique") {
    // dbt lets NULL repeat, and the check of this name does not.
    if (column && (required.has(requiredKey(test)) || context.exported)) return { kind: "unique", columns: [column] };
    const filled = `FROM ${rows} WHERE (${own}) IS NOT NULL`;
    const sql = countsValues
      ? `SELECT ${own} AS unique_field, count(*) AS n_records ${filled} GROUP BY 1 HAVING count(*) > 1`
      : `SELECT * ${filled} QUALIFY count(*) OVER (PARTITION BY ${own}) > 1`;
    return query("is unique, NULL aside", sql);
  }
  if (name === "accepted_values") {
    if (!Array.isArray(given.values) || given.values.length === 0)
      throw new Unsupported("its values are not a plain list");
    const values = given.values.map((value) => render(valueText(value), functions, context.budget).text);
    const isSql = given.quote === false;
    const arePlain = !isSql || values.every((value) => /^(-?\d+(\.\d+)?|true|false)$/i.test(value));
    // dbt puts quotes around a value as it stands, so one that holds a quote has it doubled.
    const meant = values.map((value, index) => {
      const isBoolean = typeof (given.values as unknown[])[index] === "boolean" || isSql;
      return isBoolean && arePlain ? value.toLowerCase() : isSql ? value : value.replaceAll("''", "'");
    });
    if (column && arePlain) return { kind: "accepted-values", column, values: meant };
    const list = (isSql ? meant : meant.map(quoteText)).join(", ");
    const others = `FROM ${rows} WHERE (${own}) NOT IN (${list})`;
    const sql = countsValues
      ? `SELECT ${own} AS value_field, count(*) AS n_records ${others} GROUP BY 1`
      : `SELECT * ${others}`;
    return query(`is one of ${list}`, sql);
  }

  const call = literalCalls(typeof given.to === "string" ? given.to : "").at(0);
  const target = call && context.resolve(call, context.byId.get(test.owner)?.package ?? "");
  if (!target) throw new Unsupported("the table that it compares with is disabled or not in the project");
  const [other, field] = [context.nameOf(target), text(given.field, "field")];
  const otherColumn = context.exported && !field.startsWith('"') ? field : plainColumn(field);
  if (column && otherColumn) return { kind: "relationship", column, node: other, otherColumn };
  const keys = `SELECT ${field} FROM ${quoteIfNeeded(other)} WHERE (${field}) IS NOT NULL`;
  return query(`exists in ${other}`, `SELECT * FROM ${rows} WHERE (${own}) IS NOT NULL AND (${own}) NOT IN (${keys})`);
}

/** A test's checks, or none and a note of why. */
function checkOrNote(label: string, notes: string[], make: () => [node: string, checks: Judged[]]): DbtCheck[] {
  try {
    const [node, checks] = make();
    // A name need not look like an id.
    for (const { rule } of checks) validRule("node" in rule ? { ...rule, node: "id" } : rule);
    return checks.map((check) => ({ node, ...check }));
  } catch (error) {
    if (error instanceof Unsupported) notes.push(`The ${label} is left out, because ${causeOf(error)}.`);
    else if (error instanceof Refusal) notes.push(`The ${label} is left out. ${error.message}`);
    else throw error;
    return [];
  }
}

export async function genericChecks(context: Context, reads: VarRead[]): Promise<DbtCheck[]> {
  const { contents, byId, nameOf, notes } = context;
  const required = new Set(
    contents.tests
      .filter(
        ({ name, config }) =>
          name === "not_null" &&
          !context.ownMacros.has("test_not_null") &&
          !config.where &&
          judgedBy(config) === "any" &&
          severityOf(config) === "error",
      )
      .map(requiredKey),
  );
  const checksOf = (test: GenericTest): DbtCheck[] => {
    const owner = byId.get(test.owner);
    const node = owner && owner.kind !== "test" ? nameOf(owner) : undefined;
    const label = `test ${test.name} of ${node ?? test.owner}${test.column ? `.${test.column}` : ""}`;
    return checkOrNote(label, notes, () => {
      if (!owner || node === undefined) throw new Unsupported("its table is disabled or not in the project");
      if (!isDbtsOwn(test, context)) return [node, judged(...macroTest(test, owner, context, reads), label, notes)];
      return [node, judged(ruleOfTest(test, node, required, context, reads), test.config, label, notes)];
    });
  };
  const checks: DbtCheck[] = [];
  for await (const test of paced(contents.tests)) checks.push(...checksOf(test));
  return checks;
}

/** A singular test belongs to the first table that it reads. */
export function singularCheck(test: Resource, draft: ModelDraft, sql: string, { notes }: Context): DbtCheck[] {
  return checkOrNote(resourceLabel(test), notes, () => {
    if (draft.cannotRun) throw new Refusal("bad-check", draft.cannotRun);
    if (draft.doubt) throw new Unsupported(draft.doubt);
    const node = draft.places.at(0)?.name ?? draft.inputs.at(0);
    if (node === undefined) throw new Unsupported("it reads no model, seed or source");
    return [node, judged({ kind: "query", title: test.name, sql }, test.config, resourceLabel(test), notes)];
  });
}

/** The checks that an export from Whence keeps in `meta`. */
export function recordedChecks(tables: readonly Resource[], { nameOf, notes }: Context): DbtCheck[] {
  const names = new Set(tables.map((table) => foldName(nameOf(table))));
  return tables.flatMap((table) =>
    (tableMeta(table)?.checks ?? []).flatMap(({ rule, ...settings }) =>
      checkOrNote(`check ${rule.kind} of ${nameOf(table)}`, notes, () => {
        if ("node" in rule && !names.has(foldName(rule.node)))
          throw new Unsupported(`${rule.node} is not in the project`);
        return [nameOf(table), [{ rule, ...settings }]];
      }),
    ),
  );
}
