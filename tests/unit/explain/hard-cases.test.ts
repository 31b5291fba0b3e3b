import { describe, expect, test } from "vitest";
import type { Session } from "../../../src/core/session/session.ts";
import { rowsOfPart } from "../../../src/features/explain/part-rows.ts";
import { isRowsChange, type Bridge } from "../../../src/features/explain/steps/bridge.ts";
import { appendFile, replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { setRecipe } from "../../../src/features/sources/settings/set-recipe.ts";
import type { Recipe } from "../../../src/model/recipe.ts";
import { asKind, getByName } from "../../../src/model/workspace.ts";
import { described, firstRun, run } from "../../support/explaining.ts";
import { idOf, textFile } from "../../support/session.ts";

const csv = (rows: string, head = "id,who,amount") => `${head}\n${rows.replaceAll(" ", "\n")}\n`;
const ORDERS = csv("1,a,10 2,b,20 3,c,40 4,d,80");
const SUM = { result: "SELECT sum(amount) AS v FROM orders" };

/** For each change of rows: the sheet rows listed, and whether they are said to be exact. */
async function listed(session: Session, bridge: Bridge) {
  const life = new AbortController();
  const found = [];
  for (const change of bridge.parts.flatMap(({ changes }) => changes).filter(isRowsChange)) {
    const { rows, exact } = await rowsOfPart(session.snapshot, bridge, change, life.signal);
    const page = await rows.read(0, 100, life.signal);
    found.push(
      `${page.rows.map(({ before, after }) => (after ?? before)?.row).join()} ${exact ? "exact" : "not exact"}`,
    );
  }
  life.abort();
  return found;
}

async function changeRecipe(session: Session, change: (recipe: Recipe) => Partial<Recipe>) {
  const source = asKind(getByName(session.workspace, "orders"), "source");
  const recipe = { ...source.recipe, ...change(source.recipe) };
  await setRecipe(session, source, { files: source.files, recipe }, { evenIfCellsBreak: true });
}

describe("a part's rows are exact only where they give its whole amount", () => {
  const top = "SELECT sum(amount) AS v FROM (FROM orders ORDER BY amount DESC LIMIT 1)";
  const small = "SELECT sum(t) AS v FROM (SELECT who, sum(amount) AS t FROM orders GROUP BY who) WHERE t < 50";
  const ranked = "SELECT sum(amount) AS v FROM (FROM orders QUALIFY rank() OVER (ORDER BY amount DESC) = 1)";
  const aboveMean = "SELECT sum(amount) AS v FROM orders WHERE amount > (SELECT avg(amount) FROM orders)";
  const notVoided =
    "SELECT sum(amount) AS v FROM orders WHERE amount > 0 AND who NOT IN (SELECT who FROM orders WHERE amount < 0)";
  const onlyA = "SELECT sum(amount) AS v FROM orders WHERE who = 'a'";
  test.each([
    [top, "1,a,10 2,b,20", "-60", ["5 not exact"]],
    [top, "2,b,20 3,c,40", "-40", ["5 exact"]],
    [ranked, "1,a,10 2,b,20", "-60", ["5 not exact"]],
    [small, "1,a,10 2,b,20 3,c,40 4,d,80 5,a,1 6,c,30", "-39", ["6 not exact"]],
    [aboveMean, "1,a,10 2,b,20 3,c,40 4,d,80 5,e,70 6,f,36 7,g,36", "30", ["6 exact"]],
    [aboveMean, "1,a,10 2,b,20 3,c,40 4,d,80 5,e,70 6,f,1", "70", ["6 not exact"]],
    [notVoided, "1,a,11 2,b,20 3,c,40 4,d,80 5,e,5 6,b,-1", "-14", ["2 exact", "6 not exact"]],
    [aboveMean, "1,a,25 2,b,20 3,c,40 4,d,81", "-39", ["5 not exact"]],
    [onlyA, "4,d,81 3,c,40 1,a,10.5 6,a,1 7,b,2", "1.5", [" exact", "4 exact", "5 exact"]],
  ])("%s, with %s", async (result, rows, difference, expected) => {
    const { session, change, explain } = await firstRun({ orders: ORDERS }, { result });
    await change({ orders: csv(rows) });
    const bridge = await explain();
    expect(bridge.difference).toBe(difference);
    expect(await listed(session, bridge)).toEqual(expected);
  });
});

describe("a renamed column", () => {
  test("is followed, as the value and as what picks its row", async () => {
    const { session, change, explain } = await firstRun(
      { orders: ORDERS },
      { sums: "SELECT who, sum(amount) FROM orders GROUP BY ALL", result: "FROM sums" },
    );
    await change(
      { orders: csv("1,a,11 2,b,21 3,c,40 4,d,80") },
      { sums: "SELECT who AS client, count(*) AS n, SUM(amount) AS net FROM orders GROUP BY ALL" },
    );
    const bridge = await explain({ column: "net", where: { client: "a" } });
    expect(described(bridge)).toEqual(["rows-edited orders 1", "sql sums 0"]);
    expect(await listed(session, bridge)).toEqual(["2 exact"]);
    await expect(explain({ column: "n", where: { client: "a" } })).rejects.toThrow("had no column n in that run");
  });

  test("of a source is followed too", async () => {
    const { session, change, explain } = await firstRun({ orders: ORDERS }, { result: "FROM orders" });
    await change({ orders: csv("1,a,11 2,b,20 3,c,40 4,d,80") });
    await changeRecipe(session, ({ columns }) => ({ columns: columns.with(2, { ...columns[2], name: "gross" }) }));
    await run(session);
    const bridge = await explain({ column: "gross", where: { id: "1" } });
    expect(described(bridge)).toEqual(["rows-edited orders 1", "recipe orders 0"]);
  });

  test("is not guessed from its place", async () => {
    const result = "PIVOT orders ON who USING sum(amount) GROUP BY id";
    const { change, explain } = await firstRun({ orders: csv("1,july,10") }, { result });
    await change({ orders: csv("1,august,20") });
    await expect(explain({ column: "august" })).rejects.toThrow("had no column august in that run");
  });
});

test("two sources under a join, renamed, appended to and with their caches cleared", async () => {
  const { session, change, explain } = await firstRun(
    { orders: ORDERS, rates: "who,rate\na,1\nb,2\nc,3\n" },
    {
      priced: "SELECT amount * rate AS x FROM orders JOIN rates USING (who)",
      result: "SELECT sum(x) AS v FROM priced",
    },
  );
  await appendFile(session, idOf(session, "orders"), textFile("more.csv", csv("5,a,100 6,z,7")));
  await change({ rates: "who,rate\nd,1\nb,2\na,5\n" });
  session.edit({ kind: "rename", node: idOf(session, "orders"), name: "sales" });
  session.edit({ kind: "rename", node: idOf(session, "priced"), name: "orders" });
  await session.saver.saved();
  await session.saver.clearCaches();
  await session.tables.keepOnly(new Set());
  const bridge = await explain();
  expect(described(bridge)).toEqual([
    "rows-added sales 100",
    "rows-removed rates -120",
    "rows-edited rates 440",
    "rows-added rates 80",
  ]);
  expect(await listed(session, bridge)).toEqual(["2 exact", "4 exact", "4 exact", "2 exact"]);
});

test("with no key, each copy of a repeated row counts", async () => {
  const head = "who,amount";
  const { session, change, explain } = await firstRun({ orders: csv("a,10 a,10 a,10 a,20 b,10 b,20", head) }, SUM);
  await change({ orders: csv("b,20 a,10 b,20 a,20 b,10 b,20", head) });
  const bridge = await explain();
  expect(described(bridge)).toEqual(["rows-removed orders -20", "rows-added orders 40"]);
  expect(await listed(session, bridge)).toEqual(["3,4 exact", "4,7 exact"]);
});

test("a file that the earlier recipe cannot read makes one part with the recipe, and a doubt", async () => {
  const { session, explain } = await firstRun({ orders: ORDERS }, SUM);
  const typeAmount = (type: string) =>
    changeRecipe(session, ({ columns }) => ({ columns: columns.with(2, { ...columns[2], chosen: { type } }) }));
  await typeAmount("BIGINT");
  const since = await run(session);
  await typeAmount("DECIMAL(18,2)");
  await replaceFile(session, idOf(session, "orders"), textFile("next.csv", csv("1,a,10.50 2,b,20 3,c,40 4,d,80")));
  await run(session);
  const bridge = await explain({ since });
  expect(described(bridge)).toEqual(["recipe orders 0.50"]);
  expect(bridge.doubts).toEqual([expect.stringContaining("earlier recipe of orders cannot read")]);
});

test("an edit is not rounded to the earlier type where its column turns into text", async () => {
  const result = "SELECT sum(TRY_CAST(amount AS DECIMAL(9,2))) AS v FROM orders";
  const { change, explain } = await firstRun({ orders: ORDERS }, { result });
  await change({ orders: csv("1,a,10.5 2,b,22 3,c,40 4,d,80 5,e,unknown") });
  expect(described(await explain())).toEqual([
    "rows-edited orders 2.00",
    "columns orders 0.50",
    "rows-added orders 0.00",
  ]);
});
