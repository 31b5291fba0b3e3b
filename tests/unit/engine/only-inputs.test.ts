import { expect, test } from "vitest";
import { addCheck } from "../../../src/features/checks/edit-checks.ts";
import { setParameter } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { runScratch } from "../../../src/features/scratch/scratch.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { functionRefusal } from "../../../src/sql/statements/off-limits.ts";
import { readReferences } from "../../../src/sql/references/references.ts";
import { setCells } from "../../support/cells.ts";
import { idOf, openSession, rowsOf, testHost } from "../../support/session.ts";
import { verdictsOf } from "../checks/checking.ts";

const listFrom = async (session: Session, sql: string) => (await session.host.engine.query(sql)).flat() as string[];

/** The first value, or the words of the refusal. */
async function answerTo(session: Session, sql: string): Promise<string> {
  try {
    const { viewable, free } = await runScratch(session, sql);
    const { rows } = await viewable.read(0, 1);
    await free();
    return String(rows[0]?.[0]);
  } catch (error) {
    return `Refused: ${(error as Error).message}`;
  }
}

test.each([
  ["FROM query_table('duckdb_' || 'tables')", /^duckdb_tables reads the engine's catalog/],
  ["FROM query_table(getvariable('t'))", /catalog/],
  ["FROM query_table(['a', 'PG_' || 'cl\"ass\"'])", /catalog/],
  ["FROM query_table(string_split('a sqlite_master', ' '), true)", /catalog/],
  ["FROM query_table(information_schema.tables)", /catalog/],
  ["FROM histogram_values(col_name := table_name, source := 'duckdb_' || 'tables')", /catalog/],
  ["FROM system.main.query_table('duckdb_' || 'tables')", /Write query_table\(\) alone/],
  ["SELECT current_setting('memory_limit')", /settings/],
  ["SELECT ('memory_limit').current_setting()", /settings/],
  ["SELECT stats(x) FROM a", /state/],
  ["SELECT system.main.now()", /run's clock. Write now\(\) alone/],
  ["SELECT \"SYSTEM\" /* . */ . age(DATE '2020-01-01')", /run's clock/],
])("a cell, a check and a scratch query refuse %s", async (sql, message) => {
  const session = await openSession();
  setParameter(session, "t", { type: "text", text: "system.information_schema.columns" });
  setCells(session, { a: "SELECT 1 AS x", b: sql });
  expect((await runStale(session)).failed).toMatchObject([{ name: "b", message: expect.stringMatching(message) }]);
  await expect(runScratch(session, sql)).rejects.toThrow(message);
  const words = await addCheck(session, idOf(session, "a"), { kind: "query", title: "", sql }, "warn").then(
    () => verdictsOf(session, "a")[0].detail,
    (error: Error) => error.message,
  );
  expect(words).toMatch(message);
});

test("names that only look like the engine's stay usable", async () => {
  const session = await openSession();
  setCells(session, {
    my_pg_class: "SELECT 7 AS x, 'a' AS system",
    b: "WITH stats(n) AS (SELECT x FROM query_table('my_pg' || '_class')) SELECT n FROM stats",
    c: "SELECT system.main.upper(system) FROM my_pg_class",
  });
  expect((await runStale(session)).failed).toEqual([]);
  expect([await rowsOf(session, "b"), await rowsOf(session, "c")]).toEqual([[["7"]], [["A"]]]);
});

test("no view of the engine's can be read by a computed name", async () => {
  const session = await openSession();
  const names = await listFrom(
    session,
    `SELECT unnest([concat_ws('.', database_name, schema_name, view_name),
       if(schema_name = 'information_schema', schema_name || '.', '') || view_name])
     FROM duckdb_views() WHERE internal`,
  );
  expect(names.length).toBeGreaterThan(80);
  for (const name of names)
    await expect(session.host.engine.query(`FROM query_table('' || '${name}')`), name).rejects.toThrow(/catalog/);
});

test("each function that can vary is refused, or known to be random, or to read the clock", async () => {
  const session = await openSession();
  const names = await listFrom(
    session,
    `SELECT DISTINCT function_name FROM duckdb_functions()
     WHERE internal AND function_type IN ('scalar', 'macro') AND (stability <> 'CONSISTENT'
       OR regexp_matches(macro_definition, '(duckdb|pragma)_\\w+\\(|current_(time|date|setting|query)|now\\(|random\\('))
     ORDER BY 1`,
  );
  const unknown = names.filter((name) => {
    const { isRandom, readsClock } = readReferences(`SELECT ${name}()`);
    return !isRandom && !readsClock && !functionRefusal(name, "scalar");
  });
  // These give the same in every cell and every run.
  expect(unknown).toEqual(["current_database", "current_schema", "current_schemas", "error", "in_search_path"]);
});

test("no spelling of a clock function gives the real time", async () => {
  const session = await openSession(testHost({ now: () => new Date(2001, 1, 3, 4, 5, 6) }));
  const shadowed = await listFrom(
    session,
    "SELECT function_name || '()' FROM duckdb_functions() WHERE NOT internal AND function_type = 'macro' AND parameters = []",
  );
  const calls = [...shadowed, "age(TIMESTAMP '2001-02-01')", "pg_conf_load_time()", "pg_postmaster_start_time()"];
  for (const call of calls) {
    for (const path of ["", "main.", "system.", "system.main.", "system.pg_catalog.", "pg_catalog.", "temp."]) {
      const answer = await answerTo(session, `SELECT ${path}${call}`);
      expect(answer, path + call).toMatch(
        path ? /^(2001-02-03|04:05:06|2 days|Refused)/ : /^(2001-02-03|04:05:06|2 days)/,
      );
    }
  }
});
