import fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { exportDbt } from "../../../src/features/exchange/dbt/export/export.ts";
import { metaText } from "../../../src/features/exchange/dbt/export/meta.ts";
import { DbtNames } from "../../../src/features/exchange/dbt/export/names.ts";
import { escapeJinjaValue } from "../../../src/features/exchange/dbt/export/text.ts";
import { emptyWorkspace, newCell } from "../../../src/model/workspace.ts";
import { dialectNotes } from "../../../src/features/exchange/dbt/export/dialect-notes.ts";
import { awkwardWorkspace, UNRUNNABLE } from "../../support/awkward-workspace.ts";
import { openSession } from "../../support/session.ts";

test("the project has the SQL with only its references changed, and says what it lacks", async () => {
  const { blob, fileName, notCarried } = await exportDbt((await awkwardWorkspace()).snapshot);
  const files = unzipSync(new Uint8Array(await blob.arrayBuffer()));
  const text = (path: string) => strFromU8(files[`${fileName.replace("-dbt.zip", "")}/${path}`]);

  expect(text("models/Paid_Orders_2.sql")).toBe(
    "SELECT orders.id, orders.amount, code FROM {{ source('files', 'orders') }} WHERE orders.paid -- the end\n",
  );
  expect(text("models/paid_orders.sql")).toContain(`FROM{{ ref('Paid_Orders_2') }} AS "Paid Orders"GROUP`);
  expect(text("models/01_shadow.sql")).toContain("FROM orders JOIN {{ source('files', 'orders') }} o USING");
  expect(text("models/discovered.sql")).toContain(
    `WITH "raw texts" AS (SELECT * FROM {{ source('files', 'raw_texts') }})`,
  );
  expect(text("models/grouped.sql")).toContain("GROUP BY odd, coalesce({{ sql_number(var('n')) }})");
  expect(parse(text("dbt_project.yml"), { version: "1.1" })).toMatchObject({
    vars: { rate: "-0.10", whence_2: "no", on: "true" },
  });

  expect(text("README.md")).toContain("| Paid Orders | cell | `Paid_Orders_2` |");
  expect(text("README.md")).toContain("- `paid_orders`\n  - `GROUP BY ALL`");
  for (const [name, sql] of Object.entries(UNRUNNABLE)) {
    expect(notCarried).toContainEqual(expect.stringMatching(`^${name} is left out. .`));
    expect(text(`left_out/${name}.txt`)).toBe(sql);
  }
  expect(notCarried).toContain("awaited is waiting for a file, so it is declared without data.");
  expect(Object.keys(files).filter((path) => path.endsWith(".parquet"))).toHaveLength(3);
});

test("an empty workspace is refused", async () => {
  await expect(exportDbt((await openSession()).snapshot)).rejects.toThrow("no source or cell");
});

const ESCAPES: Record<string, string> = { "{{ '{' }}": "{", "{{ '\\r' }}": "\r", "{{ '\\n' }}": "\n" };

/** What Jinja makes of a template whose only tags are the escapes. */
function rendered(template: string): string {
  const lines = template.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  return lines.replace(/\{\{ '.{1,2}' \}\}|\{[{%#]/g, (tag) => ESCAPES[tag] ?? expect.fail(`${tag} opens a tag`));
}

test("text that looks like Jinja renders as itself, and meta holds none", () => {
  const unit = fc.constantFrom("{", "}", "%", "#", "'", '"', "\\", "\r", "\n", "a", "{% endraw %}");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(rendered(escapeJinjaValue(text))).toBe(text);
      expect(JSON.parse(metaText({ name: text }))).toEqual({ name: text });
      expect(metaText({ name: text })).not.toMatch(/\{[{%#]/);
    }),
    { seed: 9, numRuns: 500 },
  );
});

test("names are plain and distinct, and one that dbt takes is kept", () => {
  const wanted = ["a b", "A_B", "a-b", "Größe", "名前", "../x", "nul", "01_x", "x__dbt_tmp"];
  const nodes = wanted.map((name) => newCell(name, ""));
  const names = new DbtNames({ ...emptyWorkspace("2026 close", new Date()), nodes });
  expect(names.project).toBe("project_2026_close");
  expect(nodes.map(({ id }) => names.of(id))).toEqual([
    "a_b_2",
    "A_B",
    "a_b_3",
    "Gro_e",
    "cell",
    "x",
    "_nul",
    "01_x",
    "x_dbt_tmp",
  ]);
});

test.each([
  ["SELECT a, sum(b) AS c FROM t WHERE d = 'GROUP BY ALL' GROUP BY a -- x::INT", []],
  ["FROM t SELECT * EXCLUDE (a) QUALIFY rank() OVER (ORDER BY b) = 1", ["FROM first", "* EXCLUDE", "QUALIFY"]],
  ["SELECT n: a // 2, strftime(d, '%Y')::INT, FROM t", ["name: value", "::", "//", ", FROM", "strftime()"]],
  ["SELECT a FROM t ASOF JOIN u USING (d) ORDER BY ALL", ["ASOF JOIN", "ORDER BY ALL"]],
  ["PIVOT t ON a USING sum(b)", ["PIVOT"]],
  ["SELECT list_transform([1], x -> x + 1) AS l", ["[…]", "lambda", "list_transform()"]],
])("DuckDB's own syntax in %s", (sql, expected) => {
  expect(dialectNotes(sql).map(({ syntax }) => syntax)).toEqual(expected);
});
