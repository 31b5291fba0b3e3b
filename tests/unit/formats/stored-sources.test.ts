import { expect, test } from "vitest";
import { keepSpaces } from "../../../src/model/format/2-stored-sources.ts";

const stored = (overrides: object) => {
  const source = { kind: "source", recipe: { overrides } };
  const snapshots = [[source], ["same-as-before"]].map((nodes) => ({ snapshot: { workspace: { nodes } } }));
  return { workspace: { nodes: [source, { kind: "cell" }] }, runs: [{}, ...snapshots] };
};

test("every source of format 1 keeps its spaces, in snapshots too", () => {
  const older = stored({ headerRows: 1 });
  expect(keepSpaces(older)).toEqual(stored({ headerRows: 1, keepSpaces: true }));
  expect(older).toEqual(stored({ headerRows: 1 }));
});
