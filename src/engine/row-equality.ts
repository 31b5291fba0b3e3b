import type { Engine } from "./engine.ts";
import { isShort, type Shape } from "./short-table.ts";
import { columnAt, type StoredTable } from "./stored-table.ts";

const STRICT_AND_SMALL = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\(\d+,\d+\)|BOOLEAN|DATE|TIME|TIMESTAMP)$/;

/** Whether two tables of the same columns and length, with no collations, hold the same rows in the same order. */
export async function sameRows(
  engine: Engine,
  [a, b]: [StoredTable, StoredTable],
  shape: Shape,
  signal?: AbortSignal,
): Promise<boolean> {
  const quick: string[] = [];
  const slow: string[] = [];
  shape.columns.forEach(({ type }, i) => {
    const [left, right] = [`a.${columnAt(i)}`, `b.${columnAt(i)}`];
    const byValue = `${left} IS DISTINCT FROM ${right}`;
    if (STRICT_AND_SMALL.test(type)) quick.push(byValue);
    else if (type === "VARCHAR") slow.push(byValue);
    // `=` takes -0.0 for 0.0, and one month for thirty days.
    else if (type === "DOUBLE") quick.push(byValue, `signbit(${left}) <> signbit(${right})`);
    else slow.push(byValue, `${left}::VARCHAR IS DISTINCT FROM ${right}::VARCHAR`);
  });

  const atOnce = isShort(shape);
  // Text takes several times as long to compare as a number, and it is mostly a number that has changed.
  for (const tests of atOnce ? [[...quick, ...slow]] : [quick, slow]) {
    if (tests.length === 0) continue;
    const differs = `CASE ${tests.map((test) => `WHEN ${test} THEN true`).join(" ")} END`;
    const found = await engine.query(
      `SELECT 1 FROM ${a.data} a POSITIONAL JOIN ${b.data} b WHERE ${differs} LIMIT 1`,
      atOnce ? undefined : signal,
    );
    if (found.length > 0) return false;
  }
  return true;
}
