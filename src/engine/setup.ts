import { newId } from "../model/ids.ts";
import { quoteName, quoteText } from "../sql/names.ts";
import { CATALOG_VIEW_PATTERN, catalogViewRefusal } from "../sql/statements/off-limits.ts";

// Unguessable, so that no parameter can take its place.
const CLOCK_VARIABLE = `clock ${newId()}`;
const CLOCK = `getvariable('${CLOCK_VARIABLE}')`;

/** Most of these need icu, which this build lacks. Bound to the run's start, they also make a run repeatable. */
const CLOCK_MACROS: Record<string, string> = {
  now: CLOCK,
  get_current_timestamp: CLOCK,
  transaction_timestamp: CLOCK,
  current_localtimestamp: CLOCK,
  current_date: `${CLOCK}::DATE`,
  today: `${CLOCK}::DATE`,
  get_current_time: `${CLOCK}::TIME`,
  current_localtime: `${CLOCK}::TIME`,
};

/** The first statements of every instance. Without them DuckDB downloads extensions, even with autoloading off. */
export function lockdownSql(directory: string): string {
  return `
    SET allowed_directories = [${quoteText(directory)}];
    SET enable_external_access = false;
    SET lock_configuration = true;`;
}

export function clockMacrosSql(): string {
  const plain = Object.entries(CLOCK_MACROS).map(([name, body]) => `CREATE MACRO ${quoteName(name)}() AS ${body};`);
  return `${plain.join("")}
    CREATE MACRO age(a) AS system.main.age(${CLOCK}::DATE::TIMESTAMP, a), (a, b) AS system.main.age(a, b);`;
}

/**
 * Only the engine can work out the name in `query_table('duckdb_' || 'tables')`, so this macro stands before that
 * function, and before the macros that call it. The lambda evaluates the argument once: what is tested is what is read.
 */
export function tableGuardSql(): string {
  const names = "list_append(try_cast(given AS VARCHAR[]), given::VARCHAR)";
  const isView = `regexp_matches(lower(replace(name, '"', '')), ${quoteText(CATALOG_VIEW_PATTERN)})`;
  const view = `list_filter(${names}, lambda name: ${isView})[1]`;
  const refusal = `error(format(${quoteText(catalogViewRefusal(["{}"]))}, ${view}))`;
  const checked = `list_transform([tables], lambda given: if(${view} IS NULL, given, ${refusal}))[1]`;
  return `CREATE MACRO query_table
    (tables) AS TABLE (FROM system.main.query_table(${checked})),
    (tables, by_name) AS TABLE (FROM system.main.query_table(${checked}, by_name));`;
}

export function setClockSql(clock: string): string {
  return `SET VARIABLE ${quoteName(CLOCK_VARIABLE)} = TIMESTAMP ${quoteText(clock)};`;
}

/** For a DuckDB outside Whence: binds the clock for one connection, and then gives it back its own. */
export function borrowClockSql(clock: string): { bind: string; release: string } {
  const macros = clockMacrosSql().replaceAll(CLOCK, `(TIMESTAMP ${quoteText(clock)})`);
  return {
    bind: macros.replace(/\s*CREATE MACRO/g, "\nCREATE OR REPLACE TEMP MACRO").trim(),
    release: [...Object.keys(CLOCK_MACROS), "age"].map((name) => `DROP MACRO temp.main.${quoteName(name)};`).join("\n"),
  };
}
