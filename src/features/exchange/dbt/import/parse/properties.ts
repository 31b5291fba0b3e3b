import * as v from "valibot";
import { quoteName } from "../../../../../sql/names.ts";
import {
  isMapping,
  layered,
  listOf,
  mappingOf,
  ScalarSchema,
  SettingsSchema,
  type DbtConfig,
  type GenericTest,
} from "./contents.ts";

const TestSchema = v.union([v.string(), v.custom<DbtConfig>(isMapping)]);
const described = { description: v.nullish(ScalarSchema, ""), config: SettingsSchema, meta: SettingsSchema };
const tested = { ...described, tests: listOf(TestSchema), data_tests: listOf(TestSchema) };
const named = { name: ScalarSchema, ...tested };
const column = { ...tested, data_type: v.nullish(v.string()), quote: v.nullish(v.boolean()) };
const ColumnSchema = v.object({ name: ScalarSchema, ...column });
const table = { ...named, columns: listOf(ColumnSchema) };

const VersionSchema = v.object({
  ...tested,
  v: ScalarSchema,
  defined_in: v.nullish(v.string()),
  columns: listOf(
    v.object({
      name: v.optional(ScalarSchema),
      ...column,
      include: v.optional(v.union([v.string(), v.array(v.string())])),
      exclude: listOf(v.string()),
    }),
  ),
});

const TableSchema = v.object({
  ...table,
  latest_version: v.nullish(ScalarSchema),
  versions: listOf(VersionSchema),
  /** What a snapshot without a file of its own reads. */
  relation: v.nullish(v.string()),
  constraints: v.optional(v.unknown()),
});
export type TableProperties = v.InferOutput<typeof TableSchema>;

const SourceSchema = v.object({
  ...named,
  schema: v.nullish(ScalarSchema),
  freshness: v.optional(v.unknown()),
  tables: listOf(v.object({ ...table, identifier: v.nullish(ScalarSchema), freshness: v.optional(v.unknown()) })),
});

export const NO_PLACE_FOR = ["metrics", "semantic_models", "saved_queries", "unit_tests", "functions"] as const;

/** A schema.yml, or whatever it is called. */
export const PropertiesSchema = v.pipe(
  v.custom<DbtConfig>(isMapping),
  v.object({
    ...v.entriesFromList(["models", "seeds", "snapshots", "data_tests"], listOf(TableSchema)),
    sources: listOf(SourceSchema),
    exposures: listOf(v.object({ ...named, url: v.nullish(v.string()), depends_on: listOf(v.string()) })),
    ...v.entriesFromList(NO_PLACE_FOR, listOf(v.object({ name: ScalarSchema }))),
  }),
);
export type Properties = v.InferOutput<typeof PropertiesSchema>;

export type Described = Pick<TableProperties, "description" | "config" | "meta" | "tests" | "data_tests" | "columns">;

export function configOf({ meta, config }: Pick<Described, "meta" | "config">): DbtConfig {
  return layered({ meta }, config);
}

/** A version has the model's columns and tests, save where it says otherwise. */
export function ofVersion(model: TableProperties, version: TableProperties["versions"][number]): Described {
  const own = version.columns.flatMap(({ name, ...rest }) => (name === undefined ? [] : { name, ...rest }));
  const { include = "all", exclude = [] } = version.columns.find(({ name }) => name === undefined) ?? {};
  const inherited = model.columns.filter(
    ({ name }) =>
      (typeof include === "string" || include.includes(name)) &&
      ![...exclude, ...own.map((one) => one.name)].includes(name),
  );
  const { tests, data_tests } = version.tests.length + version.data_tests.length > 0 ? version : model;
  const config = layered(configOf(model), version.config);
  const description = version.description || model.description;
  return { description, config, meta: {}, tests, data_tests, columns: [...inherited, ...own] };
}

/** Before dbt 1.10 these stood among the arguments. */
const TEST_SETTINGS = ["severity", "where", "enabled", "warn_if", "error_if", "fail_calc", "limit"];

export function testsOf(owner: string, { columns, tests, data_tests }: Described, inherited: DbtConfig): GenericTest[] {
  const read = (test: string | DbtConfig, column?: string): GenericTest => {
    const entry = typeof test === "string" ? { [test]: {} } : test;
    const [name, body] =
      typeof entry.test_name === "string" ? [entry.test_name, entry] : (Object.entries(entry).at(0) ?? [""]);
    const given = { ...mappingOf(body), ...mappingOf(mappingOf(body).arguments) };
    const loose = Object.fromEntries(Object.entries(given).filter(([key]) => TEST_SETTINGS.includes(key)));
    return {
      name: name.replace(/^dbt\./, ""),
      owner,
      column: column ?? (typeof given.column_name === "string" ? given.column_name : undefined),
      arguments: given,
      config: layered(inherited, loose, mappingOf(given.config)),
    };
  };
  return [
    ...columns.flatMap((one) =>
      [...one.tests, ...one.data_tests].map((test) => read(test, one.quote ? quoteName(one.name) : one.name)),
    ),
    ...[...tests, ...data_tests].map((test) => read(test)),
  ];
}
