import fc from "fast-check";
import { strFromU8, strToU8, zipSync } from "fflate";
import { beforeAll, expect, test } from "vitest";
import { readBundle } from "../../../src/features/exchange/bundle/read.ts";
import { writeBundle } from "../../../src/features/exchange/bundle/write.ts";
import { Refusal } from "../../../src/model/refusal.ts";
import { bundleFixture } from "../../fixtures/read.ts";
import { altered, entriesOf, nodeIn, tableIn, zipOf } from "../../support/bundle.ts";
import { asZip64 } from "../../support/zip64.ts";

let bundle: Blob;
beforeAll(async () => {
  const whole = await readBundle(bundleFixture(1), "fixture");
  bundle = await writeBundle(
    { ...whole, caches: new Map([...whole.caches].slice(0, 1)) },
    whole.contents.workspace.nodes.flatMap((node) => (node.kind === "source" ? node.files : [])),
    new Date(0),
    () => {},
  );
});

async function opened(file: Blob) {
  const { contents, files, caches } = await readBundle(file, "sent.zip");
  const blobs = [...files, ...caches].map(async ([key, blob]) => [key, Buffer.from(await blob.arrayBuffer())]);
  return JSON.stringify([contents, (await Promise.all(blobs)).map(([key, bytes]) => [key, bytes.toString("base64")])]);
}

/** Changes a field of an entry's header in the zip's directory. */
function withHeader(zip: Uint8Array, path: string, field: number, value: number) {
  const bytes = Buffer.from(zip);
  bytes.writeUInt32LE(value, bytes.lastIndexOf(path) - 46 + field);
  return new Blob([bytes]);
}

test.each(["../x", "a/../../x", "/etc/x", "C:/x", "cells\\x.sql", "a//b", "./x", "a\nb", "__MACOSX/../x"])(
  "the path %j is refused",
  async (path) => {
    const file = zipOf({ ...(await entriesOf(bundle)), [path]: strToU8("x") });
    await expect(opened(file)).rejects.toThrow(/the path .* is not one that a bundle may hold/);
  },
);

test("an entry that is there twice, unlisted, missing or one too many is refused", async () => {
  const entries = await entriesOf(bundle);
  const twice = Buffer.from(zipSync({ ...entries, "runs.jsoX": strToU8("[]") }));
  twice.write("runs.json", twice.lastIndexOf("runs.jsoX"));
  await expect(opened(new Blob([twice]))).rejects.toThrow("holds runs.json twice");
  await expect(opened(zipOf({ ...entries, "setup.exe": strToU8("x") }))).rejects.toThrow(/setup.exe.*does not list/);
  const { "runs.json": runs, ...rest } = entries;
  await expect(opened(zipOf(rest))).rejects.toThrow("runs.json is missing");
  const many = Object.fromEntries(Array.from({ length: 20_001 }, (_, i) => [`e${i}`, runs.subarray(0, 0)]));
  await expect(opened(new Blob([zipSync(many, { level: 0 })]))).rejects.toThrow("20,000 entries");
});

test.each([
  ["macOS", (path) => path.normalize("NFD"), ["July/", "July/.DS_Store", "__MACOSX/July/._manifest.json"]],
  ["Windows", (path) => path.replace("ü", "\ufffd"), ["July/cells/", "July/Thumbs.db", "July/files/desktop.ini"]],
])("a bundle that %s has zipped again opens the same", async (_, spell, litter) => {
  const entries = Object.entries(await entriesOf(bundle));
  expect(entries.some(([path]) => spell(path) !== path)).toBe(true);
  const again = [
    ...litter.map((path) => [path, new Uint8Array()]),
    ...entries.map(([path, bytes]) => [`July/${spell(path)}`, bytes]),
  ];
  expect(await opened(zipOf(Object.fromEntries(again)))).toBe(await opened(bundle));
});

test("a bundle that was zipped again as ZIP64 opens the same", async () => {
  const again = asZip64(zipSync(await entriesOf(bundle), { level: 0 }));
  // Longer than the tail in which the end of a zip is looked for.
  expect(again.length).toBeGreaterThan(66_000);
  expect(await opened(new Blob([again]))).toBe(await opened(bundle));
});

test("a bundle that states too much is refused, and one that states too little is not read to its end", async () => {
  const honest = new Uint8Array(await bundle.arrayBuffer());
  await expect(opened(withHeader(honest, "runs.json", 24, 2_100_000_000))).rejects.toThrow("2 GB");
  await expect(opened(withHeader(honest, "manifest.json", 24, 200_000_000))).rejects.toThrow("100 MB");
  await expect(opened(withHeader(honest, "runs.json", 20, honest.length))).rejects.toThrow("list of entries is broken");

  const entries = await entriesOf(bundle);
  const bomb = zipSync({ ...entries, "runs.json": new Uint8Array(30_000_000) });
  const lying = withHeader(bomb, "runs.json", 24, entries["runs.json"].length);
  await expect(opened(lying)).rejects.toThrow("runs.json inflates past its stated size");
});

test("a deeply nested manifest is refused, and brackets in text are not nesting", async () => {
  const entries = await entriesOf(bundle);
  const deep = strFromU8(entries["manifest.json"]).replace("{", `{"x":${"[".repeat(1e5)}${"]".repeat(1e5)},`);
  await expect(opened(zipOf({ ...entries, "manifest.json": strToU8(deep) }))).rejects.toMatchObject({
    code: "too-large",
    message: expect.stringContaining("nested more than 64 deep, which is the limit"),
  });
  const text = `\\"${"[".repeat(99)}`;
  expect(await opened(await altered(bundle, (m) => (nodeIn(m, "total").description = text)))).toContain("[[[[");
});

const typed = (type: string) => (m) => (tableIn(m, "total").columns[0].type = type);

test.each<[string, Parameters<typeof altered>[1], RegExp]>([
  ["an id that every object has", (m) => (nodeIn(m, "total").id = "constructor"), /cannot be an id/],
  ["a version that is a path", (m) => (tableIn(m, "total").version = "../head"), /table.version/],
  ["a name with a line break", (m) => (nodeIn(m, "total").name = "a\nb"), /cannot be a name/],
  ["a name of DuckDB's", (m) => (nodeIn(m, "total").name = "sqlite_master"), /cannot be a name/],
  ["no workspace name", (m) => (m.workspace.name = ""), /cannot be a name/],
  ["a name twice", (m) => (nodeIn(m, "total").name = "ORDERS"), /share a name/],
  ["a query as a type", typed("INTEGER) + (SELECT 1"), /cannot have the type/],
  ["an open quote in a type", typed("ENUM('a)"), /cannot have the type/],
  ["a deep type", typed(`${"STRUCT(a ".repeat(999)}DATE${")".repeat(999)}`), /cannot have the type/],
  ["a source of a foreign type", (m) => (tableIn(m, "orders").columns[0].type = "BLOB"), /cannot have the type/],
  ["NUL in a column", (m) => (tableIn(m, "total").columns[0].name = "a\0"), /cannot have a column/],
  ["one version twice", (m) => (tableIn(m, "total").version = tableIn(m, "orders").version), /claim the same table/],
  ["SQL as a number", (m) => (nodeIn(m, "rate").value.text = "1; DROP TABLE t"), /value.text/],
  ["other SQL than its file", (m) => (nodeIn(m, "total").sql = "SELECT 1"), /total.sql is not the SQL/],
  ["a source with no file", (m) => (nodeIn(m, "orders").files = []), /orders has no file/],
])("a manifest with %s is refused", async (_, change, message) => {
  await expect(opened(await altered(bundle, change))).rejects.toThrow(message);
});

test("with bytes changed or cut, a bundle opens the same or is refused", async () => {
  const whole = new Uint8Array(await bundle.arrayBuffer());
  const expected = await opened(bundle);
  // The directory is a small part of the file, and where most can go wrong.
  const place = fc.oneof(fc.nat(whole.length - 1), fc.integer({ min: whole.length - 800, max: whole.length - 1 }));
  const changes = fc.array(fc.tuple(place, fc.integer({ min: 1, max: 255 })), { minLength: 1, maxLength: 3 });
  const seen = new Set<string>();
  await fc.assert(
    fc.asyncProperty(changes, fc.option(fc.tuple(place, place), { freq: 2 }), async (flips, cut) => {
      const bytes = whole.slice();
      for (const [at, mask] of flips) bytes[at] ^= mask;
      const parts = cut ? [bytes.subarray(0, Math.min(...cut)), bytes.subarray(Math.max(...cut) + 1)] : [bytes];
      const outcome = await opened(new Blob(parts)).catch((error) => error);
      if (!(outcome instanceof Refusal)) expect(outcome).toBe(expected);
      seen.add(typeof outcome);
    }),
    { seed: 4, numRuns: 400 },
  );
  expect(seen).toEqual(new Set(["string", "object"]));
});
