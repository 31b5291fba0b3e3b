import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { Engine } from "../../../src/engine/engine.ts";
import { setCells } from "../../support/cells.ts";
import { interceptingDriver } from "../../support/engine.ts";
import { openSession, reopen, rowsOf, testHost } from "../../support/session.ts";

const ROWS = 400_000;
const WIDE = `SELECT range AS n, ${[..."abcdefg"].map((name) => `n % 7 AS ${name}`).join(", ")} FROM range(${ROWS})`;
const STEPS = Math.ceil(ROWS / 20_480);
const PATIENT = { timeout: 30_000 };

let steps = 0;
let onStep = () => {};
const engine = new Engine(
  interceptingDriver((sql) => {
    if (sql.startsWith("INSERT INTO")) {
      steps++;
      onStep();
    }
    return sql;
  }),
);
afterAll(() => engine.stop());
afterEach(() => void vi.restoreAllMocks());

/** Runs a large cell, and starts `interruption` during the third step of its writing. The clock stands still. */
async function interrupt(interruption: (session: Session, until: Promise<void>) => Promise<unknown>) {
  const session = await openSession(testHost({ engine }));
  setCells(session, { wide: WIDE });
  await runStale(session);
  const clock = vi.spyOn(performance, "now").mockReturnValue(0);
  let end!: () => void;
  const until = new Promise<void>((resolve) => (end = resolve));
  steps = 0;
  onStep = () => void (steps === 3 && interruption(session, until));
  await vi.waitFor(() => expect(steps).toBeGreaterThanOrEqual(3), PATIENT);
  return { session, clock, end };
}

const byJob = (session: Session, until: Promise<void>) => session.work({ kind: "trace", label: "" }, () => until);
const byQuery = (_: Session, until: Promise<void>) => engine.withConnection(() => until);

function untilSaved(session: Session) {
  return vi.waitFor(() => expect(session.state.value.save.state).toBe("saved"), PATIENT);
}

async function expectWhole(session: Session) {
  const reopened = await reopen(session);
  setCells(reopened, { in_place: "SELECT count(*) FROM wide POSITIONAL JOIN range(1e6::INT) WHERE n = range" });
  await runStale(reopened);
  expect(await rowsOf(reopened, "in_place")).toEqual([[String(ROWS)]]);
}

test.each([
  ["a job", byJob],
  ["a query", byQuery],
])("the writing of a cache waits for %s, though not for ever, and repeats no step", async (_, interruption) => {
  const { session, clock, end } = await interrupt(interruption);
  await sleep(500);
  expect(steps).toBe(3);
  expect(session.state.value.save.state).toBe("saving");

  clock.mockReturnValue(10_000);
  await vi.waitFor(() => expect(steps).toBe(4), PATIENT);
  end();
  await untilSaved(session);
  expect(steps).toBe(STEPS);
  await expectWhole(session);
});

test("it does not wait while someone waits for it", async () => {
  const { session, end } = await interrupt(byJob);
  await session.saver.saved();
  expect(steps).toBe(STEPS);
  end();
});

test("a half-written file goes when its table is replaced, and the new table is stored", async () => {
  const { session } = await interrupt((each) => (setCells(each, { wide: "SELECT 1" }), runStale(each)));
  await vi.waitFor(async () => expect(await rowsOf(session, "wide")).toEqual([["1"]]), PATIENT);
  await untilSaved(session);
  expect(steps).toBe(3);
  expect(await engine.query("SELECT database_name FROM duckdb_databases() WHERE NOT internal")).toEqual([["memory"]]);
  expect((await session.host.database.keys("")).filter((key) => key.includes("/cache/"))).toHaveLength(1);
});

test("steady typing does not put it off", async () => {
  const session = await openSession(testHost({ engine }));
  setCells(session, { drawn: "SELECT random()" });
  await runStale(session);
  let typed = 0;
  await vi.waitFor(async () => {
    setCells(session, { draft: `SELECT ${typed++}` });
    expect((await session.host.database.keys("")).filter((key) => key.includes("/cache/"))).toHaveLength(1);
  }, PATIENT);
});
