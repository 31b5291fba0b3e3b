import fc from "fast-check";
import { expect, test } from "vitest";
import { EarlierRows } from "../../../src/files/plan/earlier-rows.ts";

test("each earlier row answers for one row of a later file, the first file's first", () => {
  // Few values, so that rows repeat and slots collide.
  const hash = fc.constantFrom(0, 1, 2, -1, 2 ** 31 - 1);
  const rows = fc.array(fc.record({ low: hash, high: hash, file: fc.nat(3) }), { maxLength: 30 });
  const property = fc.property(rows, fc.array(rows, { maxLength: 3 }), fc.nat(4), (earlier, laterFiles, ignored) => {
    const hashesOf = (some: typeof earlier) => Int32Array.from(some.flatMap(({ low, high }) => [low, high]));
    const known = new EarlierRows(earlier.length);
    earlier.forEach(({ file }, index) => known.add(file, hashesOf(earlier), index));

    for (const later of laterFiles) {
      const left = earlier.filter(({ file }) => file !== ignored);
      const wanted = later.map(({ low, high }) => {
        const at = left.findIndex((row) => row.low === low && row.high === high);
        return at < 0 ? -1 : left.splice(at, 1)[0].file;
      });
      expect([...known.holdersOf(hashesOf(later), new Set([ignored]))]).toEqual(wanted);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
