import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { withProbe } from "../../../src/engine/bind-query.ts";
import { Engine } from "../../../src/engine/engine.ts";
import { AGGREGATES } from "../../../src/sql/binder/functions.ts";
import { readLineage } from "../../../src/sql/lineage/query-lineage.ts";
import { nodeDriver } from "../../support/engine.ts";

const engine = new Engine(nodeDriver);
afterAll(() => engine.stop());

const NAMES = ["a", "b", "c"];
const TABLES = ["t", "u", "v"];

/** Each takes tables of the columns a, b and c, and gives one. X, Y and Z are those columns in some order. */
const STEPS = [
  "SELECT X AS a, Y + 1 AS b, 7 AS c FROM $1",
  "SELECT X + 1 AS a, a + 1 AS b, Y AS c FROM $1",
  "SELECT * REPLACE (Y * 2 AS X) FROM $1",
  "SELECT * RENAME (X AS Y, Y AS X) FROM $1",
  "FROM $1 WHERE X > 0",
  "SELECT X AS a, X AS b, 0 AS c FROM (SELECT DISTINCT X, Y FROM $1)",
  "SELECT X AS a, max(Y) AS b, count(*) AS c FROM $1 GROUP BY ALL",
  "SELECT min(X) AS a, count(*) FILTER (Y > 1) AS b, 1 AS c FROM $1 GROUP BY Z HAVING count(*) < 3",
  "SELECT X AS a, rank() OVER (ORDER BY Y) AS b, max(X) OVER w AS c FROM $1 WINDOW w AS (PARTITION BY Z)",
  "FROM $1 QUALIFY rank() OVER (ORDER BY X) < 3",
  "SELECT X AS a, Y AS b, 0 AS c FROM $1 ORDER BY Z, 1, 2 LIMIT 3",
  "SELECT p.X AS a, q.Y AS b, q.Z AS c FROM $1 p LEFT JOIN $2 q ON p.Y = q.X",
  "SELECT X AS a, p.Y AS b, q.Z AS c FROM $1 p FULL JOIN $2 q USING (X)",
  "FROM $1 p ANTI JOIN (SELECT X + 1 AS Y FROM $2) q USING (Y)",
  "FROM $1 p WHERE EXISTS (FROM $2 WHERE X = p.Y)",
  "SELECT X AS a, (SELECT max(Y) FROM $2 WHERE Z = p.X) AS b, Y AS c FROM $1 p",
  "FROM $1 UNION ALL SELECT X, Y, Z FROM $2",
  "FROM $1 UNION BY NAME SELECT X, Y FROM $2",
  "FROM $1 EXCEPT SELECT X, Y, Z FROM $2",
  "SELECT X AS a, unnest(range(Y % 3)) AS b, Z AS c FROM $1",
  "SELECT max(COLUMNS(*)) FROM $1",
  "PIVOT (SELECT X AS a, Y AS y, Z AS z FROM $1) ON y IN (0 AS b, 1 AS c) USING max(z)",
  "SELECT X AS a, value AS b, 0 AS c FROM (UNPIVOT $1 ON Y, Z)",
];

const step = fc.record({
  template: fc.constantFrom(...STEPS),
  names: fc.shuffledSubarray(NAMES, { minLength: 3 }),
  other: fc.constantFrom(...TABLES),
});
const query = fc.array(step, { minLength: 1, maxLength: 3 }).map((steps) => {
  const ctes = steps.map(({ template, names, other }, i) => {
    const filled = template.replace(/\b[XYZ]\b/g, (letter) => names["XYZ".indexOf(letter)]);
    return `s${i} AS (${filled.replace("$1", i ? `s${i - 1}` : "t").replace("$2", other)})`;
  });
  return `WITH ${ctes.join(", ")} FROM s${steps.length - 1}`;
});
const value = fc.option(fc.integer({ min: 0, max: 2 }));
/** Five rows for each column of each table. */
const data = fc.array(fc.array(value, { minLength: 5, maxLength: 5 }), { minLength: 9, maxLength: 9 });

function scopeOf(values: (number | null)[][]) {
  const tables = TABLES.map((name, t) => {
    const lists = NAMES.map((_, c) => `unnest(${JSON.stringify(values[t * 3 + c])}::BIGINT[]) AS c${c}`);
    return { name, table: { data: `(SELECT ${lists})` }, columns: NAMES.map((name) => ({ name, type: "BIGINT" })) };
  });
  return { tables, parameters: [], clock: "2026-01-01 00:00:00.000" };
}

async function sortedValues(sql: string, column: string, values: (number | null)[][]) {
  const inputs = scopeOf(values).tables.map(({ name, table }) => `${name}(a, b, c) AS ${table.data}`);
  return engine.query(`WITH ${inputs} SELECT ${column}::VARCHAR FROM (${sql}) ORDER BY 1`);
}

test("changing source columns changes no output whose lineage leaves them out", { timeout: 120_000 }, async () => {
  const property = fc.asyncProperty(query, data, data, async (sql, before, other) => {
    const scope = scopeOf(before);
    const { flows } = await withProbe(engine, scope, (describe) => readLineage(sql, scope.tables, { describe }));
    expect(flows).toHaveLength(3);
    for (const { column, from, indirect } of flows!) {
      expect(from, column).not.toBeNull();
      const kept = [...from!, ...indirect!].map(
        (input) => TABLES.indexOf(input.table) * 3 + NAMES.indexOf(input.column),
      );
      const after = before.map((values, i) => (kept.includes(i) ? values : other[i]));
      expect(await sortedValues(sql, column, after), column).toEqual(await sortedValues(sql, column, before));
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 50, endOnFailure: true });
});

test("the list of aggregates has all of the engine's", async () => {
  const rows = await engine.query(
    "SELECT DISTINCT function_name FROM duckdb_functions() WHERE function_type = 'aggregate'",
  );
  expect(rows.length).toBeGreaterThan(50);
  expect(rows.map(([name]) => name!).filter((name) => !AGGREGATES.has(name))).toEqual([]);
});
