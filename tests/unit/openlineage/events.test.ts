import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { setParameter } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { addCheck } from "../../../src/features/checks/edit-checks.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { namespaceOf } from "../../../src/features/exchange/openlineage/events.ts";
import { exportOpenLineage, openLineageEvents } from "../../../src/features/exchange/openlineage/export.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { appendFile, replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import type { Rule } from "../../../src/model/check.ts";
import { asRecordOnly } from "../../../src/model/history/kept.ts";
import { buildChain, INVOICES, setCells } from "../../support/cells.ts";
import { idOf, openManager, openSession, reopen, textFile } from "../../support/session.ts";
import { AUGUST, eventfulSession, eventsOf } from "./history.ts";

const UUID = /^[0-9a-f]{8}-[0-9a-f]{4}-[48][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;
const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
const ends = (events, job?: string) =>
  events.filter((event) => event.eventType !== "START" && (job === undefined || event.job.name === job));
const keyOf = ({ namespace, name, facets }) => [namespace, name, facets.version?.datasetVersion].join(" ");

/** The files behind a run, found as a catalogue finds them: by what earlier runs wrote. */
function filesBehind(events, event): string[][] {
  return event.inputs.flatMap((input) => {
    if (input.namespace.endsWith(".files")) return [[input.name, input.facets.version.datasetVersion]];
    const earlier = events.slice(0, events.indexOf(event));
    return filesBehind(
      events,
      earlier.findLast(({ outputs }) => outputs.map(keyOf).includes(keyOf(input))),
    );
  });
}

function lineageOf(event) {
  const spelled = ({ name, field, transformations }) =>
    `${name}.${field} ${transformations.map(({ type, subtype }) => `${type}/${subtype}`).join(" ")}`;
  const fields = Object.entries(event.outputs[0].facets.columnLineage?.fields ?? {});
  return Object.fromEntries(fields.map(([column, { inputFields }]) => [column, inputFields.map(spelled).sort()]));
}

test("each run starts and ends once, inside its Source Run, oldest first", async () => {
  const session = await eventfulSession();
  const events = await eventsOf(session);
  expect(ends(events).map(({ job, eventType }) => `${job.name} ${eventType}`)).toEqual([
    ...["invoices", "northern", "total", "source_run"].map((job) => `${job} COMPLETE`),
    ...["invoices.checks", "total.checks", "invoices.checks"].map((job) => `${job} COMPLETE`),
    ...["invoices", "northern", "total", "total.checks", "source_run"].map((job) => `${job} COMPLETE`),
    ...["north.renamed COMPLETE", "noted COMPLETE", "broken FAIL", "circle FAIL", "source_run FAIL"],
    ...["slow ABORT", "source_run ABORT"],
    ...["total COMPLETE", "total.checks COMPLETE", "source_run ABORT"],
  ]);
  const open = new Set<string>();
  for (const { eventType, run } of events) {
    expect(run.runId).toMatch(UUID);
    if (run.facets.parent) expect(open).toContain(run.facets.parent.run.runId);
    expect(open.delete(run.runId)).toBe(eventType !== "START");
    if (eventType === "START") open.add(run.runId);
  }
  expect(open.size).toBe(0);
  expect(new Set(events.map(({ run }) => run.runId)).size).toBe(events.length / 2);
  for (const { id, cells } of session.state.value.runs) {
    for (const cell of cells) {
      expect(events.find(({ run }) => run.runId === cell.id).run.facets.parent.run.runId).toBe(id);
    }
  }

  expect(ends(events, "broken")[0].run.facets.errorMessage.message).toContain("The query failed");
  expect(ends(events, "source_run").map(({ run }) => run.facets.errorMessage?.message)).toEqual([
    undefined,
    undefined,
    "Failed: broken, circle. Blocked: below.",
    undefined,
    "The tab closed before the run ended.",
  ]);
  const [noted] = ends(events, "noted");
  expect(noted.run.facets.whence_run.parameters).toEqual(["note"]);
  expect(lineageOf(noted)).toEqual({ amount: ["north.amount DIRECT/IDENTITY"], note: [] });
  expect(filesBehind(events, noted)).toEqual([["august.csv", sha256(AUGUST)]]);

  const { blob, notCarried } = await exportOpenLineage((await reopen(session)).snapshot);
  const text = await blob.text();
  expect(text).toBe(events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  expect([...new Set(text.match(/\w+:\/\/[^/"]*/g))]).toEqual(["https://openlineage.io"]);
  expect(notCarried).toEqual(["No run has used these, so they are in no event: below."]);
});

test("records alone lead from each result to its files, also after a bundle", async () => {
  const { session } = await openManager();
  await buildChain(session);
  const invoices = idOf(session, "invoices");
  await appendFile(session, invoices, textFile("august.csv", AUGUST));
  await runStale(session);
  await replaceFile(session, invoices, textFile("again.csv", INVOICES));
  await runStale(session);
  await runStale(session, { everything: true });
  expect(session.state.value.runs.map(({ sources }) => sources?.length)).toEqual([1, 1, 1, undefined]);
  const before = await eventsOf(session);
  session.dispatch({ kind: "runs", runs: session.state.value.runs.map(asRecordOnly) });
  expect(await eventsOf(session)).toEqual(before);

  const elsewhere = await openManager();
  await openBundle(elsewhere, new File([await exportBundle(session, { caches: false })], "a.zip"));
  for (const events of [before, await eventsOf(elsewhere.session)]) {
    expect(ends(events, "northern").map((event) => filesBehind(events, event))).toEqual([
      [["invoices.csv", sha256(INVOICES)]],
      [
        ["invoices.csv", sha256(INVOICES)],
        ["august.csv", sha256(AUGUST)],
      ],
      [["again.csv", sha256(INVOICES)]],
      [["again.csv", sha256(INVOICES)]],
    ]);
  }
});

test("column lineage is that of the SQL and the input columns of each run", async () => {
  const session = await openSession();
  await addFile(session, textFile("invoices.csv", INVOICES));
  setCells(session, { base: "SELECT amount FROM invoices", copy: "FROM base" });
  await runStale(session);
  const first = await eventsOf(session);
  setCells(session, {
    base: "SELECT upper(region) AS area, sum(amount) AS sum FROM invoices WHERE invoice > 0 GROUP BY region ORDER BY 2",
    joined: "SELECT rank() OVER (ORDER BY sum) AS place FROM base JOIN invoices ON area = region",
    opaque: "SUMMARIZE invoices",
  });
  await runStale(session);
  session.edit({ kind: "remove", node: idOf(session, "base") });

  const events = await eventsOf(session);
  expect(events.slice(0, first.length)).toEqual(first);
  expect(ends(events, "copy").map(lineageOf)).toEqual([
    { amount: ["base.amount DIRECT/IDENTITY"] },
    { area: ["base.area DIRECT/IDENTITY"], sum: ["base.sum DIRECT/IDENTITY"] },
  ]);
  const [earlier, later] = ends(events, "base");
  expect(earlier.job.facets.sql.query).toBe("SELECT amount FROM invoices");
  expect(lineageOf(later)).toEqual({
    area: [
      "invoices.amount INDIRECT/SORT",
      "invoices.invoice INDIRECT/FILTER",
      "invoices.region DIRECT/TRANSFORMATION",
    ],
    sum: [
      "invoices.amount DIRECT/AGGREGATION",
      "invoices.invoice INDIRECT/FILTER",
      "invoices.region INDIRECT/GROUP_BY",
    ],
  });
  expect(later.outputs[0].outputFacets.outputStatistics.rowCount).toBe(2);
  expect(later.outputs[0].facets.schema.fields[1]).toEqual({ name: "sum", type: "DECIMAL(38,2)", ordinal_position: 2 });
  expect(lineageOf(ends(events, "joined")[0]).place).toEqual([
    "base.area INDIRECT/JOIN",
    "base.sum INDIRECT/WINDOW",
    "invoices.region INDIRECT/JOIN",
  ]);
  expect(ends(events, "opaque")[0].outputs[0].facets).not.toHaveProperty("columnLineage");
  expect((await openLineageEvents(session.snapshot)).notCarried).toEqual([
    expect.stringMatching(/^opaque: the lineage/),
  ]);
});

test("checks are assertions on the version that they read, and a blocking failure fails their run", async () => {
  const session = await openSession();
  await addFile(session, textFile("august.csv", AUGUST));
  const id = idOf(session, "august");
  await addCheck(session, id, { kind: "not-null", column: "amount" }, "block");
  await addCheck(session, id, { kind: "row-count", min: 3 }, "warn");
  await addCheck(session, id, { kind: "unique", columns: ["invoice"] }, "block");
  const events = ends(await eventsOf(session));
  expect(
    events.map(({ eventType, inputs }) => [eventType, ...inputs[0].inputFacets.dataQualityAssertions.assertions]),
  ).toMatchObject([
    ["COMPLETE", { assertion: "not_null", column: "amount", success: true, severity: "error" }],
    ["COMPLETE", { assertion: "row_count", success: false, severity: "warn" }],
    ["FAIL", { assertion: "unique", column: "invoice", success: false, params: { offendingRows: 2 } }],
  ]);
  expect(events[0].run.facets).not.toHaveProperty("parent");
  expect(events[0].inputs[1].facets.version.datasetVersion).toBe(sha256(AUGUST));
});

test("no event quotes a value: not from an error, a check, a parameter or a pivot", async () => {
  const session = await openSession();
  await addFile(session, textFile("staff.csv", "name,iban,pay\nAnn,XX00SECRET1,7654.25\nBo,XX00SECRET2,100\n"));
  setParameter(session, "account", { type: "text", text: "XX00SECRET1" });
  setCells(session, {
    miscast: "SELECT iban::INTEGER FROM staff",
    raised: "SELECT error(iban) FROM staff",
    picked: "FROM staff WHERE iban = getvariable('account')",
    wide: "PIVOT staff ON iban USING sum(pay)",
    summed: "SELECT sum(COLUMNS(* EXCLUDE name) + 1), count(*) AS people FROM wide",
    folded: "SELECT wide AS whole FROM wide",
    long: "UNPIVOT wide ON COLUMNS(* EXCLUDE name) INTO NAME account VALUE pay",
  });
  await runStale(session);
  const [staff, wide] = [idOf(session, "staff"), idOf(session, "wide")];
  const rules: Rule[] = [
    { kind: "accepted-values", column: "iban", values: ["XX00SECRET1"] },
    { kind: "totals-agree", column: "pay", node: idOf(session, "picked"), otherColumn: "pay" },
    { kind: "totals-agree", column: "pay", node: wide, otherColumn: "XX00SECRET1" },
    { kind: "query", title: "Casts", sql: "SELECT iban::INTEGER FROM staff" },
  ];
  for (const rule of rules) await addCheck(session, staff, rule, "warn");
  await addCheck(session, wide, { kind: "not-null", column: "XX00SECRET1" }, "warn");
  session.edit({ kind: "rename", node: wide, name: "broad" });
  setCells(session, { copy: "FROM broad" });
  await runStale(session);

  const events = await eventsOf(session);
  const secret = /SECRET|7,?[67]54\.25/i;
  expect(JSON.stringify(session.state.value.runs)).toMatch(secret);
  expect(JSON.stringify(events)).not.toMatch(secret);
  const columnsOf = (job: string) => ends(events, job)[0].outputs[0].facets.schema.fields.map(({ name }) => name);
  expect(["wide", "summed", "long", "copy"].map(columnsOf)).toEqual([
    ["name", "(column 2)", "(column 3)"],
    ["(column 1)", "(column 2)", "people"],
    ["name", "account", "pay"],
    ["name", "(column 2)", "(column 3)"],
  ]);
  expect(ends(events, "staff.checks").at(3).run.facets.errorMessage.message).toBe("Could not be evaluated: Casts");
});

test("odd records give valid events, or are said to be left out", async () => {
  const session = await openSession();
  await expect(exportOpenLineage(session.snapshot)).rejects.toMatchObject({ code: "no-runs" });
  setCells(session, { source_run: "SELECT 1 AS __proto__ -- \u2028" });
  await runStale(session);
  const [run] = session.state.value.runs;
  const reader = { ...run.cells[0], id: "cell", inputs: [{ node: "gone", name: "gone", version: "v1" }] };
  const runs = [
    { ...run, id: "plain" },
    { ...run, id: "timeless", startedAt: "yesterday" },
    { ...run, id: "reader", cells: [reader] },
    { ...run, id: "going", endedAt: null },
  ];
  session.dispatch({ kind: "runs", runs });
  session.dispatch({ kind: "status", readOnly: true });
  const { blob, notCarried } = await exportOpenLineage(session.snapshot);
  expect(await blob.text()).not.toContain("\u2028");
  expect(notCarried.join("\n")).toMatch(/another tab.*\n.*no valid time.*\ngone: .*\nsource_run: the lineage/);
  const events = await eventsOf(session);
  expect(events).toHaveLength(8);
  for (const event of events) expect(event.run.runId).toMatch(UUID);
  expect(ends(events, "source_run_")).toHaveLength(2);
  expect(Object.keys(lineageOf(ends(events, "source_run")[0]))).toEqual(["__proto__"]);
});

test("a namespace is plain ASCII, and keeps other names apart", async () => {
  expect(await namespaceOf("Month end")).toBe("whence.Month_end");
  const namespaces = await Promise.all(["决算", "予算", "a:b", "a/b"].map(namespaceOf));
  expect(new Set(namespaces).size).toBe(4);
  for (const namespace of namespaces) expect(namespace).toMatch(/^[\w.-]+$/);
});

test("a dynamic PIVOT, and columns that a parameter chose, have lineage without their rows", async () => {
  const session = await openSession();
  await addFile(session, textFile("invoices.csv", INVOICES));
  setParameter(session, "pick", { type: "text", text: "amount" });
  setCells(session, {
    wide: "PIVOT (SELECT region, amount FROM invoices) ON region USING sum(amount)",
    picked: "SELECT COLUMNS(getvariable('pick')) FROM invoices",
  });
  await runStale(session);
  setParameter(session, "pick", { type: "text", text: "region" });
  await runStale(session);
  const events = await eventsOf(session);
  expect(ends(events, "picked").map(lineageOf)).toEqual([
    { amount: ["invoices.amount DIRECT/IDENTITY"] },
    { region: ["invoices.region DIRECT/IDENTITY"] },
  ]);
  expect(lineageOf(ends(events, "wide")[0])["(column 2)"]).toContain("invoices.amount DIRECT/AGGREGATION");
});
