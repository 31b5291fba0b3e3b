import { wordSet } from "../keywords.ts";
import { foldName } from "../names.ts";

const CATALOG_SCHEMAS = wordSet("information_schema pg_catalog");
const CATALOG_VIEWS = wordSet(`
  duckdb_columns duckdb_constraints duckdb_databases duckdb_indexes duckdb_logs duckdb_schemas duckdb_tables duckdb_types
  duckdb_views pragma_database_list sqlite_master sqlite_schema sqlite_temp_master sqlite_temp_schema pg_am pg_attrdef
  pg_attribute pg_class pg_constraint pg_database pg_depend pg_description pg_enum pg_index pg_indexes pg_namespace
  pg_prepared_statements pg_proc pg_sequence pg_sequences pg_settings pg_tables pg_tablespace pg_type pg_views`);

const READS_FILES = "reads files. Drop the file on the page, and read it by the name of its source";
const READS_CATALOG =
  "reads the engine's catalog or settings, which are no part of the workspace. Read a source or a cell instead";
const READS_STATE = "tells of the engine's state, which is no part of the workspace. Remove it";
const CHANGES_STATE = "changes the engine's state, and a cell may only read. Remove it";
const HIDES_SQL = "hides its SQL in a string, where its inputs cannot be followed. Write the query out";

const TABLE_FUNCTIONS: [RegExp, string][] = [
  [/^(read_\w+|parquet_\w+|glob|sniff_csv)$/, READS_FILES],
  [/^(duckdb_\w+|pragma_\w+|which_secret|seq_scan|arrow_scan(_dumb)?)$/, READS_CATALOG],
  [/^((force_)?checkpoint|(en|dis)able_logging|truncate_duckdb_logs)$/, CHANGES_STATE],
  [/^(query|json_execute_serialized_sql)$/, HIDES_SQL],
];
const SCALAR_FUNCTIONS: [RegExp, string][] = [
  [/^(setseed|nextval|write_log)$/, CHANGES_STATE],
  [/^(pg_get_viewdef|pg_get_constraintdef|format_type|current_query|current_setting|get_block_size)$/, READS_CATALOG],
  [/^(currval|stats|vector_type|txid_current|current_(query|transaction|connection)_id)$/, READS_STATE],
];

/** Macros of these names stand before DuckDB's own functions, which the catalog `system` still holds. */
const SHADOWED = wordSet(`
  now today age current_date current_localtime current_localtimestamp get_current_time get_current_timestamp
  transaction_timestamp query_table`);

/** For the engine to test a name that only it can work out: in lower case, and without its double quotes. */
export const CATALOG_VIEW_PATTERN = `(^|\\.)((${[...CATALOG_SCHEMAS].join("|")})\\.|(${[...CATALOG_VIEWS].join("|")})$)`;

/** Whether a table of this name, with these names before it, is one of the engine's own views. */
export function isCatalogView(name: string, qualifiers: readonly string[] = []): boolean {
  return CATALOG_VIEWS.has(foldName(name)) || qualifiers.some((qualifier) => CATALOG_SCHEMAS.has(foldName(qualifier)));
}

export function catalogViewRefusal(path: readonly string[]): string {
  return `${path.join(".")} ${READS_CATALOG}.`;
}

export function functionRefusal(name: string, place: "table" | "scalar"): string | undefined {
  const rule = (place === "table" ? TABLE_FUNCTIONS : SCALAR_FUNCTIONS).find(([pattern]) =>
    pattern.test(foldName(name)),
  );
  return rule && `${name}() ${rule[1]}.`;
}

/** `qualifiers` are the names before the function's own, as in `system.main.now()`. */
export function systemCallRefusal(name: string, qualifiers: readonly string[]): string | undefined {
  if (foldName(qualifiers[0] ?? "") !== "system" || !SHADOWED.has(foldName(name))) return undefined;
  return `${[...qualifiers, name].join(".")}() reaches past the cell's inputs and the run's clock. Write ${name}() alone.`;
}
