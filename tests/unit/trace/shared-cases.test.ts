import fs from "node:fs";
import { expect, test } from "vitest";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { openSession, textFile } from "../../support/session.ts";
import { traced } from "../../support/tracing.ts";

const CASES = "../shared/data/trace-cases.json";

test("every shared case traces to its rows", async ({ skip }) => {
  skip(!fs.existsSync(CASES), "../shared is absent");
  const { files, cases } = JSON.parse(fs.readFileSync(CASES, "utf8"));
  const session = await openSession();
  for (const [name, text] of Object.entries(files)) await addFile(session, textFile(name, text as string));
  for (const { id, cells, where, column, rows, exact } of cases) {
    const found = await traced(session, Object.fromEntries(cells.map(({ name, sql }) => [name, sql])), column, where);
    const atLeast = Object.entries(rows).map(([source, numbers]) => [
      source,
      expect.arrayContaining(numbers as number[]),
    ]);
    expect.soft(found, id).toEqual({ exact, rows: exact ? rows : Object.fromEntries(atLeast) });
  }
});
