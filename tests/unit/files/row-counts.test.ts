import fc from "fast-check";
import { expect, test } from "vitest";
import { RowCounts } from "../../../src/files/plan/row-hashes.ts";

test("each earlier row answers for one later row that is not yet marked", () => {
  // Few values, so that rows repeat and slots collide.
  const hash = fc.constantFrom(0, 1, 2, -1, 2 ** 31 - 1);
  const rows = fc.array(fc.record({ low: hash, high: hash, marked: fc.boolean() }), { maxLength: 30 });
  const property = fc.property(rows, rows, (earlier, later) => {
    const hashesOf = (some: typeof later) => Int32Array.from(some.flatMap(({ low, high }) => [low, high]));
    const marksOf = (some: typeof later) => Uint8Array.from(some, ({ marked }) => Number(marked));
    const counts = new RowCounts(hashesOf(earlier), marksOf(earlier));
    const left = earlier.filter(({ marked }) => !marked);
    expect(counts.size).toBe(left.length);

    const wanted = later.map(({ low, high, marked }) => {
      const at = left.findIndex((row) => row.low === low && row.high === high);
      return marked ? 1 : at < 0 ? 0 : left.splice(at, 1).length;
    });
    const marks = marksOf(later);
    expect(counts.markRepeats(hashesOf(later), marks)).toBe(counts.size - left.length);
    expect([...marks]).toEqual(wanted);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
