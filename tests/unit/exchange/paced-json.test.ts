import fc from "fast-check";
import { expect, test } from "vitest";
import { pacedJson } from "../../../src/features/exchange/bundle/paced-json.ts";
import { canonical } from "../../../src/model/canonical.ts";

test("JSON that is written with pauses is the canonical text", async () => {
  const isCanonical = fc.asyncProperty(
    fc.jsonValue(),
    fc.nat(4),
    fc.constantFrom(0, 2),
    async (json, whole, indent) => {
      const value = { z: [json, undefined], absent: undefined, 10: { absent: undefined }, 9: [], a: "two\nlines" };
      expect(await pacedJson(value, whole, indent)).toBe(canonical(value, indent));
    },
  );
  await fc.assert(isCanonical, { seed: 7, numRuns: 300 });
});
