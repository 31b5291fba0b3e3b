import fs from "node:fs";
import { strFromU8 } from "fflate";
import * as v from "valibot";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { EntriesSchema, SendingSchema } from "../../../src/features/exchange/bundle/manifest.ts";
import {
  ExposureMetaSchema,
  ProjectMetaSchema,
  TableMetaSchema,
} from "../../../src/features/exchange/dbt/export/meta.ts";
import { ManifestSchema as FolderManifestSchema } from "../../../src/features/folder/layout/manifest.ts";
import { StateSchema } from "../../../src/features/folder/layout/private.ts";
import { StartSchema } from "../../../src/features/folder/layout/table-log.ts";
import { AgreementSchema, ProgressSchema } from "../../../src/features/folder/link-records.ts";
import { FORMAT } from "../../../src/model/format/format.ts";
import { PackedRunSchema } from "../../../src/model/history/packing.ts";
import { OutcomesSchema } from "../../../src/model/outcomes.ts";
import { WorkspaceSchema } from "../../../src/model/workspace.ts";
import { HeadSchema } from "../../../src/storage/catalogue.ts";
import { ExchangesSchema } from "../../../src/storage/exchanges.ts";
import { SIDE_RECORDS } from "../../../src/storage/side-records.ts";
import {
  bundleFixture,
  BUNDLES,
  dbtFixture,
  folderFixture,
  FOLDERS,
  RELEASED,
  sealOf,
  storageFixture,
  STORAGES,
} from "../../fixtures/read.ts";
import { entriesOf } from "../../support/bundle.ts";
import { Coverage } from "./shapes.ts";

const DocumentSchema = v.object({ format: v.number(), workspace: WorkspaceSchema, outcomes: OutcomesSchema });
const ManifestSchema = v.object({
  application: v.string(),
  exportedAt: v.string(),
  ...DocumentSchema.entries,
  ...EntriesSchema.entries,
  states: SendingSchema.entries.states,
  habits: SendingSchema.entries.habits,
  digests: SendingSchema.entries.digests,
});

const { format, workspace } = DocumentSchema.entries;

/** By key, as the manual writes it. Bytes and handles have no schema. */
const RECORDS = {
  "head/ID": v.object({ revision: v.number(), ...HeadSchema.entries }),
  "setting/last-opened": v.string(),
  "workspace/ID/document": DocumentSchema,
  "workspace/ID/run/NUMBER": PackedRunSchema,
  "workspace/ID/file/SHA256": undefined,
  "workspace/ID/cache/VERSION": undefined,
  "workspace/ID/page/VERSION": v.array(v.array(v.nullable(v.string()))),
  "workspace/ID/digest/VERSION": v.string(),
  ...Object.fromEntries(Object.entries(SIDE_RECORDS).map(([name, schema]) => [`workspace/ID/${name}`, schema])),
  "workspace/ID/exchanges": ExchangesSchema,
  "workspace/ID/exchanged/STATE": v.object({ format, workspace }),
  "workspace/ID/link/SOURCE/SHA256": undefined,
  "workspace/ID/folder/handle": undefined,
  "workspace/ID/folder/image": v.object({ format, ...AgreementSchema.entries }),
  "workspace/ID/folder/progress": ProgressSchema,
};

const kindOf = (key: string) =>
  Object.keys(RECORDS).find((kind) => new RegExp(`^${kind.replace(/[A-Z]\w+/g, "[^/]+")}$`).test(key)) ?? key;
const gapsIn = ({ unmet, unknown }: Coverage) => ({ unmet, unknown: [...unknown] });

/** The scratch query stays at home. */
const scratchIn = (path: string) =>
  ["", ".sql", ".ranAt"].map((field) => `${path}.workspace.scratch.history[]${field}`);

// Where one of these four fails for a released format, the change needs a new format: see docs/format.md.
test("the browsers hold every kind of record in the manual, with every field and variant, and no other", async () => {
  const coverage = new Coverage();
  const kinds = new Set<string>();
  for (const name of STORAGES) {
    for (const [key, record] of await (await storageFixture(FORMAT, name)).entries("")) {
      const kind = kindOf(key);
      kinds.add(kind);
      if (RECORDS[kind]) coverage.add(RECORDS[kind], record, kind);
    }
  }
  expect(gapsIn(coverage)).toEqual({ unmet: [], unknown: [] });
  expect(kinds).toEqual(new Set(Object.keys(RECORDS)));
  expect(
    new Set(fs.readFileSync("docs/format.md", "utf8").match(/(?<=^\| `)(head|workspace|setting)\/[^`]+/gm)),
  ).toEqual(kinds);
});

test("so do the bundles", async () => {
  const coverage = new Coverage();
  for (const name of BUNDLES) {
    const entries = await entriesOf(bundleFixture(FORMAT, name));
    coverage.add(ManifestSchema, JSON.parse(strFromU8(entries["manifest.json"])), "manifest");
    for (const run of JSON.parse(strFromU8(entries["runs.json"]))) coverage.add(PackedRunSchema, run, "run");
  }
  expect(gapsIn(coverage)).toEqual({ unmet: scratchIn("manifest"), unknown: [] });
});

test("so do the folders", () => {
  const coverage = new Coverage();
  const WholeStateSchema = v.object({ ...DocumentSchema.entries, ...StateSchema.entries });
  const files = FOLDERS.flatMap((name) => Object.entries(folderFixture(FORMAT, name)));
  const textsAt = (path: RegExp) => files.filter(([name]) => path.test(name)).map(([, bytes]) => strFromU8(bytes));
  for (const text of textsAt(/state\.json$/)) coverage.add(WholeStateSchema, JSON.parse(text), "state");
  for (const text of textsAt(/\/run-/)) coverage.add(PackedRunSchema, JSON.parse(text), "run");
  for (const text of textsAt(/^whence\.json$/)) coverage.add(FolderManifestSchema, JSON.parse(text), "whence.json");
  for (const text of textsAt(/\.log$/)) coverage.add(StartSchema, JSON.parse(text.split("\n")[0]), "log");
  expect(gapsIn(coverage)).toEqual({ unmet: scratchIn("state"), unknown: [] });

  for (const path of [/^cells\//, /^reports\//, /^tables\/.*csv$/, /^files\//, /\.log$/, /\/file-/, /\/cache-/])
    expect(textsAt(path), String(path)).not.toEqual([]);
  const order = textsAt(/^whence\.order$/).join("");
  for (const line of [/\t\(note\)$/m, /\t\(source .+\)$/m, /\.sql$/m, /\.sql\tin\/out$/m, /^-\t/m])
    expect(order).toMatch(line);
});

test("so does the dbt project", async () => {
  const entries = await entriesOf(dbtFixture(FORMAT));
  const read = (path: string) => parse(strFromU8(entries[`july/${path}`]));
  const metaOf = ({ config }) => JSON.parse(config.meta.whence);
  const { models } = read("models/schema.yml");
  const tables = [...read("models/sources.yml").sources[0].tables, ...read("seeds/seeds.yml").seeds, ...models];
  // Charts, looks and rules have a workspace's schemas, which the browsers cover.
  const { entries: own } = TableMetaSchema;
  const CheckSchema = v.object({ ...own.checks.wrapped.item.entries, rule: v.unknown() });
  const TableSchema = v.object({
    ...own,
    chart: v.unknown(),
    looks: v.unknown(),
    checks: v.optional(v.array(CheckSchema)),
  });
  const ProjectSchema = v.object({ ...ProjectMetaSchema.entries, separators: v.unknown() });

  const coverage = new Coverage();
  coverage.add(v.array(TableSchema), tables.map(metaOf), "table");
  coverage.add(v.array(ExposureMetaSchema), read("models/exposures.yml").exposures.map(metaOf), "exposure");
  coverage.add(ProjectSchema, JSON.parse(read("dbt_project.yml").vars.whence), "project");
  expect(gapsIn(coverage)).toEqual({ unmet: [], unknown: [] });
});

test("the walk finds a field or a variant that is missing, and a field that is unknown", () => {
  const Pet = v.variant("kind", [
    v.object({ kind: v.literal("cat"), age: v.optional(v.number()) }),
    v.object({ kind: v.picklist(["dog", "fox"]) }),
  ]);
  const coverage = new Coverage();
  coverage.add(v.array(v.nullable(Pet)), [{ kind: "cat" }, { kind: "dog", age: 1 }], "pets");
  expect(coverage.unmet).toEqual(["pets[]=null", "pets[](cat).age", "pets[](dog|fox).kind=fox"]);
  expect([...coverage.unknown]).toEqual(["pets[](dog|fox).age"]);
});

test("the fixtures of a released format are as they were released, and every earlier format is released", () => {
  for (let format = 1; format < FORMAT; format++) expect(RELEASED).toHaveProperty([format]);
  for (const [format, seal] of Object.entries(RELEASED)) expect(sealOf(Number(format)), `format ${format}`).toBe(seal);
});
