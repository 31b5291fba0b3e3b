import fc from "fast-check";
import { expect, test } from "vitest";
import { createReader } from "../../../src/files/reader.ts";
import { newRecipe } from "../../../src/model/recipe.ts";
import { Refusal } from "../../../src/model/refusal.ts";
import { WRITERS } from "../../support/formats.ts";
import { imported } from "../../support/sources.ts";

const HEADER = ["label", "code", "amount", "paid"];
const row = fc.tuple(
  fc.stringMatching(/^x[a-zé&<>"',;]{0,8}$/),
  fc.stringMatching(/^0\d{3}$/),
  fc.integer({ min: -1e9, max: 1e9 }).map((cents) => cents / 100),
  fc.boolean(),
);

test.each(Object.keys(WRITERS))("a table written as %s reads back the same", (format) =>
  fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 8 }), async (drawn) => {
      // The writer of this fixture knows only ASCII.
      const rows = drawn.map(([label, ...rest]) => [format === "biff5" ? label.replaceAll("é", "e") : label, ...rest]);
      const read = await imported(WRITERS[format]([HEADER, ...rows]));
      expect(read.names).toEqual(HEADER);
      expect(
        read.rows.map(([label, code, amount, paid]) => [label, code, Number(amount), String(paid) === "true"]),
      ).toEqual(rows);
    }),
    { seed: 3, numRuns: 4 },
  ),
);

async function readWhole(bytes: Uint8Array) {
  const reading = createReader().start();
  const { blob, sha256, sheets } = await reading.copy(new Blob([bytes as BlobPart]), "input");
  const sheet = sheets?.[0]?.name ?? null;
  const { table } = await reading.plan(
    [{ blob, sha256, sheet, name: "input", size: blob.size, importedAt: "" }],
    newRecipe(sheet),
  );
  let rowCount = 0;
  for (let batch; (batch = await reading.nextBatch());) rowCount += batch.rowCount;
  expect(rowCount).toBe(table.rowCount);
}

test.each(Object.keys(WRITERS))("%s with bytes changed or cut gives a result or a refusal", async (format) => {
  const whole = WRITERS[format]([HEADER, ...fc.sample(row, { seed: 1, numRuns: 12 })]);
  const place = fc.noBias(fc.nat(whole.length - 1));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(place, fc.nat(255)), { maxLength: 4 }),
      fc.option(place, { freq: 2 }),
      async (changes, cut) => {
        const bytes = whole.slice(0, cut ?? undefined);
        for (const [at, byte] of changes) bytes[at] = byte;
        await readWhole(bytes).catch((error) => {
          if (!(error instanceof Refusal)) throw error;
        });
      },
    ),
    { seed: 5, numRuns: 80, endOnFailure: true },
  );
});
