import fc from "fast-check";
import { expect, test } from "vitest";
import { setCell, setParameter } from "../../../src/core/commands/nodes.ts";
import { readPage } from "../../../src/core/rows.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { parameterValue } from "../../../src/model/parameter.ts";
import { findByName, nodesOfKind } from "../../../src/model/workspace.ts";
import { statesOf } from "../../support/cells.ts";
import { idOf, openSession, reopen, textFile } from "../../support/session.ts";

const NAMES = ["a", "b", "c", "d", "e"];
const name = fc.constantFrom(...NAMES);
const small = fc.integer({ min: 0, max: 3 });
const data = fc.array(small, { minLength: 2, maxLength: 4 });

/** Mostly reads what stands earlier, so that long chains outnumber cycles. */
function queryFor(cell: string) {
  const earlier = fc.constantFrom("base", ...NAMES.slice(0, NAMES.indexOf(cell)));
  const input = fc.oneof({ weight: 15, arbitrary: earlier }, { weight: 1, arbitrary: name });
  return fc.tuple(input, input, small, fc.nat(15)).map(([x, y, n, shape]) => {
    const shapes = [
      `SELECT k, v + ${n} AS v FROM ${x}`,
      `FROM ${x} WHERE v >= ${n}`,
      `SELECT k % 2 AS k, max(${x}.v) AS v FROM ${x} GROUP BY 1 ORDER BY 1`,
      `SELECT l.k, l.v - r.v AS v FROM ${x} l JOIN ${y} r USING (k) ORDER BY ALL`,
      `FROM ${x} UNION FROM ${y} ORDER BY ALL`,
      `SELECT k, v * getvariable('factor') AS v FROM ${x}`,
      `FROM query_table('' || '${x}')`,
    ];
    return shape === 15 ? `SELECT missing FROM ${x}` : shapes[shape % shapes.length];
  });
}

const setSql = (cell: string) => fc.record({ kind: fc.constant("sql"), cell: fc.constant(cell), sql: queryFor(cell) });
const step = fc.oneof(
  { weight: 4, arbitrary: name.chain(setSql) },
  { weight: 4, arbitrary: fc.record({ kind: fc.constant("run"), cell: fc.option(name, { freq: 2 }) }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant("file"), data }) },
  fc.record({ kind: fc.constant("factor"), value: small }),
  fc.record({ kind: fc.constant("remove"), cell: name }),
  fc.record({ kind: fc.constant("swap-names"), cell: name, other: name }),
  fc.record({ kind: fc.constant("reopen") }),
);

const csv = (values: number[]) => textFile("base.csv", `k,v\n${values.map((v, k) => `${k},${v}\n`).join("")}`);

async function start(values: number[], factor: number) {
  const session = await openSession();
  await addFile(session, csv(values));
  setParameter(session, "factor", parameterValue("number", String(factor)));
  return session;
}

async function outcome(session) {
  await runStale(session);
  const states = statesOf(session);
  const fresh = Object.keys(states).filter((each) => NAMES.includes(each) && states[each] === "fresh");
  const pages = await Promise.all(
    fresh.map(async (each) => [each, await readPage(session.snapshot, idOf(session, each), 0, 1e4)]),
  );
  return { stale: Object.keys(states).filter((each) => states[each] === "stale"), pages: Object.fromEntries(pages) };
}

test("running what is stale equals running everything", async () => {
  let tablesCompared = 0;
  const histories = fc.tuple(data, fc.tuple(...NAMES.map(setSql)), fc.array(step, { minLength: 4, maxLength: 12 }));
  await fc.assert(
    fc.asyncProperty(histories, async ([values, cells, steps]) => {
      let factor = 1;
      let session = await start(values, factor);
      for (const each of [...cells, { kind: "run" }, ...steps] as Record<string, never>[]) {
        const [node, other] = [each.cell, each.other].map((cell) => findByName(session.workspace, cell ?? "")?.id);
        if (each.kind === "sql") setCell(session, each.cell, each.sql);
        if (each.kind === "run") await runStale(session, { target: node });
        if (each.kind === "file") await replaceFile(session, idOf(session, "base"), csv((values = each.data)));
        if (each.kind === "factor")
          setParameter(session, "factor", parameterValue("number", String((factor = each.value))));
        if (each.kind === "remove" && node) session.edit({ kind: "remove", node });
        if (each.kind === "reopen") session = await reopen(session);
        if (each.kind === "swap-names" && node && other && node !== other) {
          session.edit({ kind: "rename", node, name: "spare" });
          session.edit({ kind: "rename", node: other, name: each.cell });
          session.edit({ kind: "rename", node, name: each.other });
        }
      }
      const scratch = await start(values, factor);
      for (const cell of nodesOfKind(session.workspace, "cell")) setCell(scratch, cell.name, cell.sql);

      const incremental = await outcome(session);
      expect(incremental).toEqual({ ...(await outcome(scratch)), stale: [] });
      tablesCompared += Object.keys(incremental.pages).length;
      await Promise.all([session.close(), scratch.close()]);
    }),
    { seed: 7, numRuns: 40 },
  );
  expect(tablesCompared).toBeGreaterThan(80);
}, 180_000);
