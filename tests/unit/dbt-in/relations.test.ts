import { expect, test } from "vitest";
import { placeNames } from "../../../src/features/exchange/dbt/import/convert/relations.ts";

test("a name does not join up with the words that dbt's quoted one touched", () => {
  const sql = 'select raw.id from"db"."main"."raw"where true';
  const place = { start: sql.indexOf('"db"'), end: sql.indexOf("where"), name: "orders", identifier: "raw" };
  expect(placeNames(sql, [place])).toBe("select raw.id from orders AS raw where true");
});
