import { tableOf } from "../../../src/model/kinds.ts";
import { describe, expect, test } from "vitest";
import { explainChange } from "../../../src/features/explain/explain.ts";
import { rowsOfPart } from "../../../src/features/explain/part-rows.ts";
import { questionAbout } from "../../../src/features/explain/question.ts";
import { setCell, setParameter } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { setRecipe } from "../../../src/features/sources/settings/set-recipe.ts";
import { isRowsChange, type Bridge } from "../../../src/features/explain/steps/bridge.ts";
import { asRecordOnly, getKeptRun } from "../../../src/model/history/kept.ts";
import { parameterValue } from "../../../src/model/parameter.ts";
import type { Overrides } from "../../../src/model/recipe.ts";
import { asKind, getByName } from "../../../src/model/workspace.ts";
import { described, firstRun, run } from "../../support/explaining.ts";
import { idOf, openSession, reopen, testHost, textFile } from "../../support/session.ts";

const HEAD = "id,status,amount\n";
const BEFORE = `${HEAD}1,paid,10.00\n2,paid,20.00\n3,paid,40.00\n4,open,80.00\n`;
const AFTER = `${HEAD}5,paid,160.00\n1,paid,10.00\n3,paid,41.50\n4,open,80.00\n`;
const ONE_MORE = `${BEFORE}5,paid,160.00\n`;
const CELLS = { kept: "FROM orders WHERE status = 'paid'", result: "SELECT sum(amount) AS v FROM kept" };
const BY_STATUS = { result: "SELECT status, sum(amount) AS v FROM orders GROUP BY ALL ORDER BY ALL" };
const ROW_PARTS = ["rows-removed orders -20.00", "rows-edited orders 1.50", "rows-added orders 160.00"];

const orders = (cells: Record<string, string> = CELLS) => firstRun({ orders: BEFORE }, cells);
const rename = (session: Session, from: string, name: string) =>
  session.edit({ kind: "rename", node: idOf(session, from), name });
const remove = (session: Session, name: string) => session.edit({ kind: "remove", node: idOf(session, name) });
const tablesIn = async ({ host }: Session) =>
  (await host.engine.query("SELECT database_name || table_name FROM duckdb_tables() ORDER BY 1")).flat();

describe("rows", () => {
  test("removed, edited and added rows each get their amount, count and key", async () => {
    const { change, explain } = await orders();
    await change({ orders: AFTER });
    const bridge = await explain();
    expect(described(bridge)).toEqual(ROW_PARTS);
    expect(bridge).toMatchObject({ before: "70.00", after: "211.50", difference: "141.50", absent: null, doubts: [] });
    expect(bridge.parts.map(({ running }) => running)).toEqual(["50.00", "51.50", "211.50"]);
    expect(bridge.parts[1].changes).toMatchObject([{ rowCount: 1, key: ["id"] }]);
  });

  test("amounts beyond floating point stay exact", async () => {
    const { change, explain } = await firstRun({ orders: `${HEAD}1,paid,90071992547409930.01\n2,paid,0.01\n` }, CELLS);
    await change({ orders: `${HEAD}1,paid,90071992547409930.02\n3,paid,0.04\n` });
    expect((await explain()).parts.map(({ amount }) => amount)).toEqual(["-0.01", "0.01", "0.04"]);
  });

  test("a ratio is bridged", async () => {
    const { change, explain } = await orders({ ...CELLS, result: "SELECT avg(amount) AS v FROM kept" });
    await change({ orders: AFTER });
    expect((await explain()).parts.map(({ running }) => running)).toEqual(["25.0", "25.75", "70.5"]);
  });

  test("a chosen key, or none, decides what is an edit", async () => {
    const { session, change, explain } = await orders();
    await change({ orders: AFTER });
    const by = (key: string[]) => explain({ keys: { [idOf(session, "orders")]: key } });
    expect(described(await by([]))).toEqual(["rows-removed orders -60.00", "rows-added orders 201.50"]);
    expect((await by(["status"])).doubts).toEqual([expect.stringContaining("status, which different rows share")]);
    await expect(by(["nothing"])).rejects.toMatchObject({ code: "unknown-column" });
  });

  test("an effect of order alone has its own part, and otherwise a move is no change", async () => {
    const { session, change, explain } = await orders({
      result: "SELECT sum(amount) AS v FROM (FROM orders LIMIT 2)",
      total: "SELECT sum(amount) AS v FROM orders",
    });
    await change({ orders: `${HEAD}4,open,80.00\n3,paid,40.00\n2,paid,21.00\n1,paid,10.00\n5,paid,160.00\n` });
    expect(described(await explain())).toEqual([
      "rows-edited orders 1.00",
      "row-order orders 89.00",
      "rows-added orders 0.00",
    ]);
    expect(described(await explain({ node: idOf(session, "total") }))).toEqual([
      "rows-edited orders 1.00",
      "rows-added orders 160.00",
    ]);
  });

  test("a large table keeps its order half-way", async () => {
    const csv = (ids: number[]) => HEAD + ids.map((id) => `${id},paid,${id}.00\n`).join("");
    const ids = Array.from({ length: 9000 }, (_, i) => i + 1);
    const staying = ids.filter((id) => id % 3 !== 0);
    const weighted = (list: number[]) => list.reduce((sum, id, i) => sum + id * (i + 1), 0);
    const result = "SELECT sum(amount * n) AS v FROM (SELECT amount, row_number() OVER () AS n FROM orders)";
    const { change, explain } = await firstRun({ orders: csv(ids) }, { result });
    await change({ orders: csv([9001, ...staying.toReversed()]) });
    const states = [staying, staying.toReversed(), [9001, ...staying.toReversed()]];
    expect((await explain()).parts.map(({ running }) => Number(running))).toEqual(states.map(weighted));
  });

  test("a value in a source is explained too", async () => {
    const { session, change, explain } = await orders();
    await change({ orders: AFTER });
    const bridge = await explain(await questionAbout(session.snapshot, idOf(session, "orders"), 2, 2));
    expect(bridge.question).toMatchObject({ where: { id: "3" }, column: "amount" });
    expect(bridge.parts.map(({ amount }) => amount)).toEqual(["0.00", "1.50", "0.00"]);
  });

  test("more decimals in the new file are an edit, and are not rounded", async () => {
    const { change, explain } = await orders();
    await change({ orders: ONE_MORE.replace("40.00", "40.005") });
    expect(described(await explain())).toEqual(["rows-edited orders 0.005", "rows-added orders 160.000"]);
  });

  test("a CTE below does not capture a name that a cell above reads", async () => {
    const result = "WITH orders AS (SELECT 'paid' AS status, 1 AS amount) SELECT sum(amount) AS v FROM kept";
    const { change, explain } = await orders({ ...CELLS, result });
    await change({ orders: AFTER });
    expect(described(await explain())).toEqual(ROW_PARTS);
  });

  test("a dynamic PIVOT that lacks the column half-way is merged", async () => {
    const { change, explain } = await orders({
      result: "PIVOT (SELECT status, amount FROM orders) ON status USING sum(amount)",
    });
    await change({ orders: BEFORE.replace("4,open,80.00", "6,open,90.00") });
    expect(described(await explain({ column: "open" }))).toEqual(["rows-removed orders + rows-added orders 10.00"]);
  });
});

describe("recipes and columns", () => {
  const override = async (session: Session, overrides: Overrides) => {
    const source = asKind(getByName(session.workspace, "orders"), "source");
    await setRecipe(session, source, { files: source.files, recipe: { ...source.recipe, overrides } });
    await run(session);
  };
  const THREE_ROWS = { range: { firstRow: 1, firstColumn: 1, lastRow: 3 } };

  test("a recipe is told apart from a file", async () => {
    const { session, change, explain } = await orders();
    await override(session, THREE_ROWS);
    expect(described(await explain())).toEqual(["recipe orders -40.00"]);
    await override(session, {});
    await change({ orders: AFTER });
    await override(session, THREE_ROWS);
    expect(described(await explain())).toEqual([...ROW_PARTS, "recipe orders -41.50"]);
  });

  test("a column and the SQL that reads it make one part, and the rest stay apart", async () => {
    const { change, explain } = await orders();
    await change(
      { orders: "id,status,gross\n1,paid,11.00\n3,paid,40.00\n4,open,80.00\n5,paid,160.00\n" },
      { kept: "FROM orders", result: "SELECT sum(gross) AS v FROM kept" },
    );
    const bridge = await explain();
    expect(described(bridge)).toEqual([
      "rows-removed orders -20.00",
      "columns orders + sql result 1.00",
      "rows-added orders 160.00",
      "sql kept 80.00",
    ]);
    expect(bridge.parts[1].merged).toContain("result finds no column amount");
  });

  test("an edit is kept apart from a column that turns into text", async () => {
    const { change, explain } = await orders({
      result: "SELECT sum(TRY_CAST(amount AS DECIMAL(9,2))) AS v FROM orders",
    });
    await change({ orders: `${HEAD}1,paid,12.00\n2,paid,unknown\n3,paid,later\n4,open,80.00\n` });
    expect(described(await explain())).toEqual(["rows-edited orders 2.00", "columns orders -60.00"]);
  });
});

describe("SQL, parameters and the clock", () => {
  test("renames, even swapped, and comments are no edits", async () => {
    const { session, change, explain } = await orders();
    rename(session, "orders", "aside");
    rename(session, "kept", "orders");
    rename(session, "aside", "kept");
    await change({ kept: AFTER }, { orders: "from kept -- all\n where status = 'paid'" });
    await change({}, { result: "SELECT sum(amount) + 1 AS v FROM orders" });
    expect(described(await explain())).toEqual([
      ...ROW_PARTS.map((part) => part.replace("orders", "kept")),
      "sql result 1.00",
    ]);
  });

  test("nodes that are made again under their names are the same nodes", async () => {
    const { session, explain } = await orders();
    for (const name of ["result", "kept", "orders"]) remove(session, name);
    await addFile(session, textFile("orders.csv", AFTER));
    await run(session, CELLS);
    expect(described(await explain())).toEqual(ROW_PARTS);
  });

  test("a new or deleted input is part of the edit that brought or dropped it", async () => {
    const { session, change, explain } = await orders();
    await addFile(session, textFile("fees.csv", "fee\n3.00\n"));
    remove(session, "kept");
    await change(
      { orders: ONE_MORE },
      { fee: "FROM fees", result: "SELECT sum(amount) - (FROM fee) AS v FROM orders WHERE status = 'paid'" },
    );
    expect(described(await explain())).toEqual(["rows-added orders 160.00", "sql result -3.00"]);
  });

  test("cells that swap places make no circle", async () => {
    const { change, explain } = await orders({
      a: "SELECT sum(amount) AS v FROM orders",
      b: "SELECT v * 2 AS v FROM a",
      result: "SELECT a.v + b.v AS v FROM a, b",
    });
    await change({}, { a: "SELECT v + 1 AS v FROM b", b: "SELECT max(amount) AS v FROM orders" });
    expect(described(await explain())).toEqual(["sql b -220.00", "sql a -69.00"]);
  });

  test("rows come first, then parameters, the clock and SQL, each cell on its own clock", async () => {
    let now = new Date(2026, 6, 10, 12);
    const session = await openSession(testHost({ now: () => now }));
    setParameter(session, "rate", parameterValue("number", "2"));
    const cells = {
      kept: "SELECT amount * getvariable('rate') + day(current_date) AS amount FROM orders WHERE status = 'paid'",
      result: CELLS.result,
    };
    const { change, explain } = await firstRun({ orders: BEFORE }, cells, session);
    now = new Date(2026, 6, 10, 13);
    await change({ orders: ONE_MORE });
    expect(described(await explain())).toEqual(["rows-added orders 330.00"]);

    now = new Date(2026, 6, 15, 12);
    setParameter(session, "rate", parameterValue("number", "3"));
    await change({}, { result: "SELECT sum(amount) + 7 AS v FROM kept" });
    expect(described(await explain())).toEqual([
      "rows-added orders 330.00",
      "parameter rate 230.00",
      "clock null 20.00",
      "sql result 7.00",
    ]);
  });

  test("a table that a parameter names is followed", async () => {
    const session = await openSession();
    setParameter(session, "t", parameterValue("text", "orders"));
    const cells = { ...CELLS, kept: "FROM query_table(getvariable('t'))" };
    const { change, explain } = await firstRun({ orders: BEFORE, other: `${HEAD}9,paid,1.00\n` }, cells, session);
    await change({ orders: AFTER });
    expect(described(await explain())).toEqual(ROW_PARTS);
    setParameter(session, "t", parameterValue("text", "other"));
    await change({}, { result: "SELECT sum(amount) * 2 AS v FROM kept" });
    expect(described(await explain())).toEqual(["parameter t -149.00", "sql result 1.00"]);
  });

  test("a cell that is not repeatable is a doubt, and the cause where it only ran again", async () => {
    const { session, change, explain } = await orders({
      ...CELLS,
      kept: "SELECT amount + random() AS amount FROM orders",
    });
    await session.saver.saved();
    await runStale(session, { everything: true });
    expect(described(await explain())).toEqual([expect.stringMatching(/^rerun kept /)]);
    await change({ orders: AFTER });
    expect((await explain()).doubts).toEqual([expect.stringContaining("kept is not repeatable")]);
  });
});

describe("bad input", () => {
  test("a row of only one run counts as 0, and so does NULL", async () => {
    const { change, explain } = await orders(BY_STATUS);
    await change({ orders: `${HEAD}1,paid,\n5,,7.00\n` });
    const of = (status: string | null) => explain({ where: { status } });
    expect(await of("open")).toMatchObject({ before: "80.00", after: null, absent: "after", difference: "-80.00" });
    expect(await of(null)).toMatchObject({ before: null, absent: "before", difference: "7.00" });
    expect(await of("paid")).toMatchObject({ after: null, absent: null, difference: "-70.00" });
    await expect(of("void")).rejects.toMatchObject({ code: "no-value" });
  });

  test("the only row is still found where there were several", async () => {
    const { session, change, explain } = await orders(BY_STATUS);
    await change({ orders: `${HEAD}1,paid,10.00\n` });
    expect((await explain(await questionAbout(session.snapshot, idOf(session, "result"), 0, 1))).before).toBe("70.00");
  });

  test("a state in which several rows match is merged with the change that ends it", async () => {
    const { change, explain } = await orders({ result: "SELECT status, amount AS v FROM orders" });
    await change({ orders: `${BEFORE}5,open,5.00\n` }, { ...BY_STATUS });
    expect(described(await explain({ where: { status: "open" } }))).toEqual(["rows-added orders + sql result 5.00"]);
    await expect(explain({ where: { status: "paid" } })).rejects.toMatchObject({ code: "row-not-unique" });
  });

  test("what is not a number is compared without parts", async () => {
    const { change, explain } = await orders({
      result: "SELECT first(id)::VARCHAR AS v, 1 / (first(id) - 5) AS x FROM orders",
    });
    await change({ orders: AFTER });
    expect(await explain()).toMatchObject({ before: "1", after: "5", isNumber: false, difference: null, parts: [] });
    expect(await explain({ column: "x" })).toMatchObject({ after: "inf", isNumber: false, parts: [] });
  });

  test("a result that is or was not fresh, and a run that is not kept, are refused", async () => {
    const { session, since, change, explain } = await orders();
    setCell(session, "kept", "FROM nowhere");
    await expect(explain()).rejects.toMatchObject({ code: "not-fresh" });
    const failed = await runStale(session);
    await change({}, { kept: "FROM orders", result: "SELECT count(*) AS n FROM kept", later: "SELECT 1 AS v" });
    await expect(explain({ since: failed.id })).rejects.toMatchObject({ code: "stale-then" });
    await expect(explain({ node: idOf(session, "later") })).rejects.toMatchObject({ code: "not-in-run" });
    await expect(explain({ column: "n" })).rejects.toThrow("result had no column n in that run");
    session.dispatch({ kind: "runs", runs: session.state.value.runs.map(asRecordOnly) });
    await expect(explain({ since })).rejects.toMatchObject({ code: "run-not-kept" });
  });
});

describe("the job", () => {
  test("it shows progress, and leaves the engine and the workspace as they were, also when cancelled at any point", async () => {
    const { session, since, change } = await orders({
      ...CELLS,
      result: "SELECT sum(amount) AS v FROM (FROM kept LIMIT 9)",
    });
    await change({ orders: AFTER });
    await session.saver.saved();
    const question = { node: idOf(session, "result"), where: {}, column: "v", since };
    const [tables, { outcomes, workspace, runs }] = [await tablesIn(session), session.state.value];

    const labels = new Set<string>();
    const stop = session.state.subscribe(() => labels.add(session.state.value.task?.label ?? "Explaining"));
    await explainChange(session.snapshot, question);
    stop();
    expect([...labels]).toContain("Explaining: orders (2 of 3)");
    for (const label of labels) {
      const controller = new AbortController();
      const stopWatching = session.state.subscribe(
        () => session.state.value.task?.label === label && controller.abort(),
      );
      await expect(explainChange(session.snapshot, question, controller)).rejects.toMatchObject({ code: "cancelled" });
      stopWatching();
    }
    expect(await tablesIn(session)).toEqual(tables);
    expect(session.state.value).toMatchObject({ outcomes, workspace, runs, task: null });
  });

  test("it needs only the files of the earlier run, and none of its caches", async () => {
    const { session, since, change, explain } = await orders();
    await change({ orders: AFTER });
    await session.saver.saved();
    const { workspace, outcomes } = getKeptRun(session.state.value.runs, since).snapshot;
    for (const node of workspace.nodes) await session.saver.forget(`cache/${tableOf(node, outcomes)?.version}`);
    expect(described(await explain())).toEqual(ROW_PARTS);
  });

  test("it works after a restart and in a read-only tab", async () => {
    const first = await orders();
    await first.change({ orders: AFTER });
    const session = await reopen(first.session);
    const second = await openSession(session.host);
    expect(second.state.value.readOnly).toBe(true);
    for (const tab of [session, second]) {
      const question = { node: idOf(tab, "result"), where: {}, column: "v", since: first.since };
      expect(described(await explainChange(tab.snapshot, question))).toEqual(ROW_PARTS);
    }
  });
});

describe("the rows of a part", () => {
  async function listed(session: Session, bridge: Bridge, all = false) {
    const life = new AbortController();
    const found = [];
    for (const change of bridge.parts.flatMap(({ changes }) => changes).filter(isRowsChange)) {
      const { rows, ...rest } = await rowsOfPart(session.snapshot, bridge, change, life.signal, { all });
      const page = await rows.read(0, 100, life.signal);
      found.push({ ...rest, page, places: page.rows.map(({ before, after }) => [before?.row, after?.row].join(">")) });
    }
    life.abort();
    return found;
  }

  test("they are those that reach the value at that step, with their sheet rows and old values", async () => {
    const { session, change, explain } = await firstRun(
      { orders: `${BEFORE}6,open,1.00\n7,open,2.00\n8,open,3.00\n` },
      CELLS,
    );
    const rows = "9,open,5.00\n8,open,3.50\n7,paid,2.00\n5,paid,160.00\n3,open,40.00\n1,paid,10.00\n4,open,80.00\n";
    await change({ orders: HEAD + rows }, { kept: "FROM orders" });
    const bridge = await explain();
    const found = await listed(session, bridge);
    expect(found).toMatchObject([
      { places: ["3>"], total: 2, exact: true },
      { places: ["7>4", "4>6"], total: 3, exact: true },
      { places: [">5"], total: 2, exact: true },
    ]);
    expect(found[1].page.rows[0].values[1]).toEqual({ value: "paid", was: "open" });
    expect((await listed(session, bridge, true)).map(({ places }) => places.length)).toEqual([2, 3, 2]);

    await change({ orders: AFTER });
    await expect(listed(session, bridge)).rejects.toMatchObject({ code: "bridge-outdated" });
  });

  test("rows that move the value by keeping others out are all shown, and it says so", async () => {
    const { session, change, explain } = await firstRun(
      { orders: BEFORE, voided: "id,why\n4,late\n" },
      { result: "SELECT sum(amount) AS v FROM orders ANTI JOIN voided USING (id)" },
    );
    await change({ voided: "id,why\n4,late\n1,twice\n" });
    const [added] = await listed(session, await explain());
    expect(added).toMatchObject({
      places: [">3"],
      exact: false,
      notes: [expect.stringContaining("keeping other rows out")],
    });
  });
});
