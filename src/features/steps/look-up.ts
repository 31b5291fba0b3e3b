import type { Rule } from "../../model/check.ts";
import { freeName } from "../../model/naming.ts";
import { valuesLabel } from "../../model/type-words.ts";
import { counted } from "../../model/wording.ts";
import { quoteIfNeeded } from "../../sql/names.ts";
import { textSql, type Subject } from "../tables/view/conditions.ts";
import type { KeyPair, Step, StepTable } from "./step.ts";
import { aliased, clause, columnOf, familyOf, incomplete, inquire, itemLines, tableWith } from "./writer.ts";
import type { Remark, StepContext, Written } from "./writer.ts";

/** One side of a key. */
interface Side {
  column: Subject;
  /** What is compared, given the way to write the column. */
  compared(sql: string): string;
}

type Key = Record<keyof KeyPair, Side>;

/** Whether a pair could be compared as text or as numbers, which gives different matches. */
export function mixesTextAndNumber(input: StepTable, other: StepTable, pair: KeyPair): boolean {
  const columns = [
    input.columns.find(({ name }) => name === pair.own),
    other.columns.find(({ name }) => name === pair.other),
  ];
  const families = columns.map((column) => column && familyOf(column));
  return families.includes("text") && families.includes("a number");
}

/** Left alone, DuckDB casts text to the other side's type, which rounds 400.4 to 400 and fails on a word. */
function keyOf(input: StepTable, other: StepTable, pair: KeyPair, asNumbers: boolean): Key {
  const columns = [columnOf(input, pair.own), columnOf(other, pair.other)];
  const compared = (column: Subject, sql: string): string => {
    if (familyOf(columns[0]) === familyOf(columns[1])) return sql;
    if (!asNumbers || !mixesTextAndNumber(input, other, pair)) return textSql({ ...column, sql });
    return familyOf(column) === "text" ? `TRY_CAST(${sql} AS DECIMAL(38, 10))` : sql;
  };
  const [own, theirs] = columns.map((column) => ({ column, compared: (sql: string) => compared(column, sql) }));
  return { own, other: theirs };
}

const bare = ({ column, compared }: Side): string => compared(column.sql);

export async function writeLookUp(context: StepContext, step: Step<"look-up">): Promise<Written> {
  const { snapshot, input } = context;
  if (step.table === undefined || step.table === input.id) throw incomplete("Choose the table to look in.");
  const other = tableWith(snapshot, step.table);
  if (step.keys.length === 0 || step.keys.some((pair) => pair.own === "" || pair.other === "")) {
    throw incomplete("Choose the columns that must match.");
  }
  if (step.columns.length === 0) throw incomplete("Choose the columns to bring in.");
  const keys = step.keys.map((pair) => keyOf(input, other, pair, step.asNumbers));
  const brought = step.columns.map((name) => columnOf(other, name));

  const remarks = keys.flatMap((key) => typeRemarks(input, other, key));
  const left = quoteIfNeeded(input.name);
  const right = quoteIfNeeded(
    step.several === "first" ? freeName([input.name, other.name], `first_of_${other.name}`) : other.name,
  );
  const names = input.columns.map(({ name }) => name);
  const outputs = brought.map(({ name, sql }) => {
    const given = freeName(names, name) === name ? name : freeName(names, `${other.name}_${name}`);
    if (given !== name) remarks.push({ tone: "note", text: `The name ${name} is taken, so it comes in as ${given}.` });
    names.push(given);
    return given === name ? `${right}.${sql}` : aliased(`${right}.${sql}`, given);
  });
  const tests = keys.map(
    ({ own, other }) =>
      `${own.compared(`${left}.${own.column.sql}`)} = ${other.compared(`${right}.${other.column.sql}`)}`,
  );
  const lines = [
    ...(step.several === "first" ? [`WITH ${right} AS (`, ...firstOfEach(other, keys, brought), ")"] : []),
    itemLines("SELECT", [`${left}.*`, ...outputs]),
    `FROM ${left}`,
    `LEFT JOIN ${right}`,
    `  ON ${tests.join("\n  AND ")}`,
  ];

  const tally = await countMatches(context, other, keys);
  // Where rows lack a match already, that may be meant, as with orders that have no refund.
  const guards = tally.none.rows > 0 ? [] : await guardsOf(context, other, step, names.slice(input.columns.length));
  if (guards.length > 0) remarks.push({ tone: "note", text: "A check will warn if a later row finds no match." });
  return {
    guards,
    sql: lines.join("\n"),
    remarks: [...matchRemarks(other, tally, step.several), ...remarks],
    keepsRows: step.several !== "all",
    matches: { none: tally.none.rows, several: tally.several.rows },
  };
}

/** `given` are the names under which the step's columns come in. */
async function guardsOf(
  context: StepContext,
  other: StepTable,
  step: Step<"look-up">,
  given: string[],
): Promise<Rule[]> {
  const [pair, ...further] = step.keys;
  if (further.length === 0 && !step.asNumbers) {
    return [
      { kind: "relationship", column: pair.own, node: other.id, otherColumn: pair.other },
      { kind: "not-null", column: pair.own },
    ];
  }
  // No check compares keys in these ways, but a column that is always filled is empty for a row with no match.
  const tests = step.columns.map((name) => `count(${quoteIfNeeded(name)}) = count(*)`);
  const [areFilled] = await inquire(context, `SELECT ${tests} FROM ${quoteIfNeeded(other.name)}`);
  const column = given.find((_, i) => areFilled[i] === "true");
  return column === undefined ? [] : [{ kind: "not-null", column }];
}

/** The order takes in every column that is brought, so the choice never depends on the order of the rows. */
function firstOfEach(other: StepTable, keys: Key[], brought: Subject[]): string[] {
  const on = keys.map((key) => bare(key.other));
  const order = new Set([...on, ...brought.map(({ sql }) => sql)]);
  return [
    `  SELECT DISTINCT ON (${on.join(", ")}) *`,
    `  FROM ${quoteIfNeeded(other.name)}`,
    clause("  ORDER BY", [...order]),
  ];
}

function typeRemarks(input: StepTable, table: StepTable, { own, other }: Key): Remark[] {
  const [a, b] = [familyOf(own.column), familyOf(other.column)];
  if (a === b) {
    if (a !== "a date" || own.column.type === other.column.type) return [];
    const text = `${own.column.name} holds ${valuesLabel(own.column.type)} and ${other.column.name} ${valuesLabel(other.column.type)}, so they match only at the very same moment. A day stands for its midnight.`;
    return [{ tone: "warning", text }];
  }
  const asNumbers = [own, other].some((side) => bare(side).startsWith("TRY_CAST("));
  const example = [a, b].includes("a number") ? `, so 0400 ${asNumbers ? "matches" : "does not match"} 400` : "";
  const text = `${own.column.name} is ${a} in ${input.name}, but ${other.column.name} is ${b} in ${table.name}. They are compared as ${asNumbers ? "numbers" : "text"}${example}.`;
  return [{ tone: "warning", text }];
}

interface Tally {
  rows: number;
  /** The rows that a join makes of them. */
  joined: number;
  keyCount: number;
  examples: string[];
}

const EXAMPLES = [1, 2, 3];

/** Both sides are grouped first, so that counting never multiplies rows. */
async function countMatches(
  context: StepContext,
  other: StepTable,
  keys: Key[],
): Promise<Record<"none" | "several", Tally>> {
  const [own, theirs] = [keys.map((key) => bare(key.own)), keys.map((key) => bare(key.other))];
  const label = keys.map((key) => `coalesce(nullif(${textSql(key.own.column)}, ''), '(empty)')`).join(" || ' / ' || ");
  const places = keys.map((_, i) => `k${i}`);
  const found = await inquire(
    context,
    `SELECT least(coalesce(b.n, 0), 2), sum(a.n), sum(a.n * b.n), count(*), ${EXAMPLES.map((i) => `min(a.label, ${EXAMPLES.length})[${i}]`)}
    FROM (SELECT ${own}, ${label}, count(*) FROM ${quoteIfNeeded(context.input.name)} GROUP BY ALL) a(${places}, label, n)
    LEFT JOIN (SELECT ${theirs}, count(*) FROM ${quoteIfNeeded(other.name)} GROUP BY ALL) b(${places}, n)
    ON ${places.map((key) => `a.${key} = b.${key}`).join(" AND ")} GROUP BY 1`,
  );
  const tallyOf = (matches: string): Tally => {
    const [, rows, joined, keyCount, ...examples] = found.find((row) => row[0] === matches) ?? [];
    const count = (text: string | null | undefined): number => Number(text ?? 0);
    return {
      rows: count(rows),
      joined: count(joined),
      keyCount: count(keyCount),
      examples: examples.filter((each) => each !== null),
    };
  };
  return { none: tallyOf("0"), several: tallyOf("2") };
}

function matchRemarks(
  other: StepTable,
  { none, several }: Record<"none" | "several", Tally>,
  choice: Step<"look-up">["several"],
): Remark[] {
  const finding = ({ rows, keyCount, examples }: Tally, what: string): string => {
    const keys = examples.join(", ") + (keyCount > examples.length ? ` and ${keyCount - examples.length} more` : "");
    return `${counted(rows, "row")} ${rows === 1 ? "finds" : "find"} ${what} in ${other.name}: ${keys}.`;
  };
  const remarks: Remark[] = [];
  if (none.rows > 0) {
    remarks.push({ tone: "warning", text: `${finding(none, "no match")} Such rows stay, with the new columns empty.` });
  }
  if (several.rows > 0) {
    const effects = {
      first: "Each takes the match that sorts first.",
      all: `That adds ${counted(several.joined - several.rows, "row")}, whose amounts count again in any total.`,
      unchosen: "Match on another column too, or choose what such rows get.",
    };
    const text = `${finding(several, "several matches")} ${effects[choice ?? "unchosen"]}`;
    remarks.push({ tone: choice ? "warning" : "stop", text });
  }
  return remarks.length > 0 ? remarks : [{ tone: "note", text: "Every row finds exactly one match." }];
}
