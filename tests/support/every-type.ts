const VALUES = `true, -1::TINYINT, 170141183460469231731687303715884105727::HUGEINT, -0.50::DECIMAL(18,2), 0.1::FLOAT,
  0.1::DOUBLE + 0.2, 1e21::DOUBLE, 1e-7::DOUBLE, 'nan'::DOUBLE, '-inf'::DOUBLE, 'Zürich', DATE '2026-07-31',
  TIME '09:30:00.5', TIMESTAMP '2026-07-31 09:30:00.25', TIMESTAMPTZ '2026-07-31 23:30:00-02',
  INTERVAL '14 months 3 days 90 minutes', '\\xFF'::BLOB, '00000000-0000-4000-8000-000000000001'::UUID,
  'b'::ENUM('a', 'b'), ['a, b', '', NULL, 'it''s'], {'a b': 1.5, c: 'x: y'}, MAP {'k=': DATE '2026-01-01'}, NULL::INT`;

const columns = Array.from({ length: 23 }, (_, at) => ({ name: `c${at}`, type: "" }));

/** One row with a value of each kind, and the digest that backups hold of such a row. It must never change. */
export const EVERY_TYPE = {
  sql: `CREATE OR REPLACE TABLE every_type(${columns.map(({ name }) => name)}) AS SELECT ${VALUES};`,
  table: { data: "every_type" },
  shape: { columns, rowCount: 1 },
  digest: "272227266d70c993",
};
