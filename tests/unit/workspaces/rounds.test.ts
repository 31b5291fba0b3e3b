import { expect, test } from "vitest";
import { undo } from "../../../src/core/commands/undo.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { memoryUse } from "../../../src/engine/memory-use.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { KEPT_RUNS } from "../../../src/model/history/kept.ts";
import { buildChain, INVOICES } from "../../support/cells.ts";
import { idOf, openSession, rowsOf, textFile } from "../../support/session.ts";

async function holdings({ host: { engine, database } }: Session) {
  const lists = ["duckdb_tables", "duckdb_schemas", "duckdb_databases", "duckdb_views"];
  const keys = await database.keys("");
  const count = (kind: string) => keys.filter((key) => key.includes(`/${kind}/`)).length;
  return {
    catalog: await engine.query(`SELECT ${lists.map((list) => `(SELECT count(*) FROM ${list}())`).join(", ")}`),
    engineFiles: (await engine.withFiles(({ db, directory }) => db.globFiles(`${directory}*`))).length,
    memory: await memoryUse(engine),
    caches: count("cache"),
    pages: count("page"),
    files: count("file"),
  };
}

test("round after round of replacing a file and rerunning leaves only the kept runs' files behind", async () => {
  const session = await openSession();
  await buildChain(session);
  const ROUNDS = KEPT_RUNS + 5;
  let early;
  for (let round = 1; round <= ROUNDS; round++) {
    const file = textFile("invoices.csv", `${INVOICES}4,north,${round}.00\n`);
    await replaceFile(session, idOf(session, "invoices"), file);
    await runStale(session);
    await session.saver.saved();
    if (round === 5) early = await holdings(session);
  }
  expect(await holdings(session)).toEqual({ ...early, files: KEPT_RUNS });

  while (session.state.value.undo.length > 0) undo(session);
  await runStale(session);
  expect(await rowsOf(session, "total")).toEqual([[String(100.75 + ROUNDS - (KEPT_RUNS - 1))]]);
});
