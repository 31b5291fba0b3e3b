import { expect, test } from "vitest";
import { addCheck, putCheck } from "../../../src/features/checks/edit-checks.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { headline, verificationText } from "../../../src/features/verify/as-text.ts";
import { verify } from "../../../src/features/verify/verify.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import type { Rule } from "../../../src/model/check.ts";
import { altered, nodeIn, withCachesOf } from "../../support/bundle.ts";
import { setCells } from "../../support/cells.ts";
import { idOf, openManager, openSession, textFile } from "../../support/session.ts";

const FEES = "id,team,fee\n1,red,10.50\n1,blue,20.00\n3,,-5.00\n";

/** Each fails on `fees`. Some read `paid`, which is verified after it. */
const failing = (paid: string): Rule[] => [
  { kind: "not-null", column: "team" },
  { kind: "unique", columns: ["id"] },
  { kind: "accepted-values", column: "team", values: ["red"] },
  { kind: "relationship", column: "id", node: paid, otherColumn: "id" },
  { kind: "row-count", max: 2 },
  { kind: "totals-agree", column: "fee", node: paid, otherColumn: "fee" },
  { kind: "query", title: "all is paid", sql: "FROM fees EXCEPT FROM paid" },
];

async function checked(rules: (paid: string) => Rule[], csv = FEES, paid = "FROM fees WHERE fee > 0") {
  const session = await openSession();
  await addFile(session, textFile("fees.csv", csv));
  setCells(session, { paid });
  await runStale(session);
  for (const rule of rules(idOf(session, "paid"))) await addCheck(session, idOf(session, "fees"), rule, "warn");
  return session;
}

async function received(bundle: File) {
  const manager = await openManager();
  await openBundle(manager, bundle);
  return manager.session;
}

async function forged(session: Session, change: (finding) => unknown) {
  const bundle = await altered(await exportBundle(session), (manifest) => {
    for (const { finding } of manifest.outcomes[nodeIn(manifest, "fees").id].checks) change(finding);
  });
  return received(bundle);
}

test("honest verdicts are the same, failed ones and errors too, and nothing changes", async () => {
  const others: Rule[] = [
    { kind: "file-age", days: 100_000 },
    { kind: "query", title: "", sql: "SELECT nothing FROM fees" },
  ];
  const session = await received(await exportBundle(await checked((paid) => [...failing(paid), ...others])));
  const { outcomes, runs } = session.state.value;
  const tables = () => session.host.engine.query("SELECT count(*) FROM duckdb_tables()");
  const before = await tables();
  const told: string[] = [];
  const verification = await verify(session.snapshot, { onresult: ({ name }) => told.push(name) });
  expect(headline(verification)).toBe(
    "All 2 results are the same as stored. All 9 check verdicts are the same as stored.",
  );
  expect(verification.results[0].checks.map(({ rebuilt }) => rebuilt)).toEqual([
    ...Array(7).fill("failed"),
    "passed",
    "error",
  ]);
  expect(told.toSorted()).toEqual(["fees", "paid"]);
  expect([session.state.value.outcomes, session.state.value.runs, await tables()]).toEqual([outcomes, runs, before]);
});

test("a sender's passed verdict on a check that fails is different, whatever its kind", async () => {
  const session = await forged(await checked(failing), (finding) =>
    Object.assign(finding, { state: "passed", count: 0 }),
  );
  const verification = await verify(session.snapshot);
  const [fees, paid] = verification.results;
  expect([fees.state, fees.why, paid.state]).toEqual(["different", "checks", "same"]);
  expect(fees.checks.map(({ state, stored, rebuilt }) => [state, stored, rebuilt])).toEqual(
    Array(7).fill(["different", "passed", "failed"]),
  );
  expect(verificationText(verification)).toContain(
    "  Different: check that team is not null. The record says that it passes, but it fails. 1 row has no team.",
  );
});

test("a program gets one result for each table, and the checks beside them", async () => {
  const sent = await forged(await checked((paid) => [failing(paid)[0]]), (finding) => (finding.state = "passed"));
  const manager = await openManager();
  await openBundle(manager, await exportBundle(sent));
  expect(await createWhence(Promise.resolve(manager)).verify()).toMatchObject({
    results: [
      { name: "fees", state: "different" },
      { name: "paid", state: "same" },
    ],
    checks: [
      { node: "fees", description: "team is not null", state: "different", stored: "passed", rebuilt: "failed" },
    ],
  });
});

test("a verdict with other figures is different", async () => {
  const session = await forged(await checked((paid) => failing(paid).slice(5)), (finding) =>
    finding.totals ? (finding.totals.difference = "0.01") : finding.count++,
  );
  expect((await verify(session.snapshot)).results[0].checks.map(({ why }) => why)).toEqual(["verdict", "verdict"]);
});

test("a check reads the rebuilt rows, and not the sender's cache tables", async () => {
  const rules = (paid: string) => [failing(paid)[1], failing(paid)[6]];
  const clean = await exportBundle(await checked(rules, "id,team,fee\n1,red,10.50\n2,blue,20.00\n3,,15.00\n"));
  const passed = await exportBundle(
    await forged(await checked(rules), (finding) => Object.assign(finding, { state: "passed", count: 0 })),
  );
  const [fees] = (await verify((await received(await withCachesOf(passed, clean, ["fees"]))).snapshot)).results;
  expect([fees.why, ...fees.checks.map(({ rebuilt }) => rebuilt)]).toEqual(["values", "failed", "failed"]);
});

test("a verdict that cannot be verified keeps its table from being the same, and a missing one does not", async () => {
  const session = await checked((paid) => [failing(paid)[5]], FEES, "SELECT random() AS fee");
  putCheck(session, idOf(session, "paid"), { id: "new", rule: { kind: "row-count", min: 2 }, severity: "warn" });
  const [fees, paid] = (await verify(session.snapshot)).results;
  expect([fees.why, fees.checks[0].why]).toEqual(["checks-unverified", "not-repeatable"]);
  expect(paid.checks).toMatchObject([{ why: "never-run", stored: null, rebuilt: "failed" }]);

  const pending = await checked(() => []);
  putCheck(pending, idOf(pending, "fees"), { id: "new", rule: failing("")[0], severity: "warn" });
  expect((await verify(pending.snapshot)).results.map(({ why }) => why)).toEqual(["same", "same"]);
});
