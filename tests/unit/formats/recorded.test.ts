import { createHash } from "node:crypto";
import { strFromU8 } from "fflate";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { rescueZip } from "../../../src/app/recovery/rescue-zip.ts";
import { salvageAll } from "../../../src/app/recovery/salvage.ts";
import { FORMAT } from "../../../src/model/format/format.ts";
import { allFiles, ownText } from "../../../src/model/kinds.ts";
import { memoryDatabase } from "../../../src/storage/database.ts";
import { WorkspaceStore } from "../../../src/storage/workspace-store.ts";
import { readPreference } from "../../../src/ui/base/preferences.ts";
import { observations } from "../../fixtures/observe.ts";
import { FIXTURE_TIME, jsonFixture, storageFixture } from "../../fixtures/read.ts";
import { entriesOf } from "../../support/bundle.ts";
import { openManager, testHost } from "../../support/session.ts";

const open = (database = memoryDatabase()) => openManager(testHost({ database, now: () => FIXTURE_TIME }));

// A later format may add to what was recorded. Where it moves or renames something, do the same to the record here.
describe.each(Array.from({ length: FORMAT - 1 }, (_, i) => i + 2))("format %i", (format) => {
  const recorded = jsonFixture(format, "recorded");

  test.each(Object.keys(recorded))("%s shows all that it did when it was made", async (name) => {
    expect(await observations(format, open)[name]()).toMatchObject(recorded[name]);
  });

  test("its preferences hold", () => {
    const stored = jsonFixture(format, "preferences");
    vi.stubGlobal("localStorage", { getItem: (key: string) => stored[key] ?? null });
    onTestFinished(() => void vi.unstubAllGlobals());
    expect([readPreference("theme"), readPreference("split"), readPreference("name")]).toEqual([
      "dark",
      "40",
      "Accounts",
    ]);
  });
});

test("a workspace of format 1 keeps every field that it was stored with", async () => {
  const database = await storageFixture(1);
  const documents = (await database.entries("workspace/")).filter(([key]) => key.endsWith("/document"));
  expect(documents).toHaveLength(4);
  for (const [key, stored] of documents) {
    const { workspace } = await new WorkspaceStore(database, key.split("/")[1]).load(key);
    expect(workspace).toMatchObject(stored.workspace);
  }
});

test.each(Array.from({ length: FORMAT }, (_, i) => i + 1))(
  "the recovery page saves every text and original file of format %i",
  async (format) => {
    const database = await storageFixture(format);
    const all = await salvageAll(database);
    expect(all.length).toBeGreaterThan(2);
    for (const salvaged of all) {
      const { workspace } = await new WorkspaceStore(database, salvaged.id).load(salvaged.name);
      const entries = Object.values(await entriesOf((await rescueZip(salvaged)).file));
      const texts = workspace.nodes.flatMap((node) => ownText(node) || []);
      expect(entries.map((bytes) => strFromU8(bytes))).toEqual(expect.arrayContaining(texts));
      expect(entries.map((bytes) => createHash("sha256").update(bytes).digest("hex"))).toEqual(
        expect.arrayContaining(allFiles(workspace).map(({ sha256 }) => sha256)),
      );
    }
  },
);
