import * as v from "valibot";
import { messageOf } from "../../../../../model/refusal.ts";
import { literalCalls } from "../jinja/calls.ts";
import {
  layered,
  listOf,
  nameInId,
  namesInShort,
  resolverOf,
  ScalarSchema,
  SettingsSchema,
  TextSchema,
  type GenericTest,
  type Macro,
  type ProjectContents,
  type Resource,
} from "./contents.ts";
import { checked, malformed, readText } from "./decode.ts";

const WAY_OUT = "Write it again with dbt compile, or drop the project without it";
const MaybeText = v.nullish(v.string());

type ById<Item extends v.GenericSchema> = v.GenericSchema<unknown, Record<string, v.InferOutput<Item>>>;

function byId<Item extends v.GenericSchema>(item: Item): ById<Item> {
  return v.nullish(v.record(v.string(), item), () => ({})) as ById<Item>;
}

const NodeSchema = v.object({
  resource_type: v.string(),
  name: v.string(),
  package_name: TextSchema,
  original_file_path: TextSchema,
  description: TextSchema,
  config: SettingsSchema,
  meta: SettingsSchema,
  source_meta: SettingsSchema,
  columns: byId(v.object({ name: v.string(), description: TextSchema, data_type: MaybeText })),
  depends_on: v.nullish(v.object({ nodes: listOf(v.string()), macros: listOf(v.string()) }), {}),
  version: v.nullish(ScalarSchema),
  latest_version: v.nullish(ScalarSchema),
  test_metadata: v.nullish(v.object({ name: v.string(), namespace: MaybeText, kwargs: SettingsSchema })),
  ...v.entriesFromList(
    ["source_name", "alias", "identifier", "schema", "relation_name", "attached_node", "url"],
    MaybeText,
  ),
  // Before dbt 1.3 the code was called SQL.
  ...v.entriesFromList(["raw_code", "raw_sql", "compiled_code", "compiled_sql"], MaybeText),
});
type ManifestNode = v.InferOutput<typeof NodeSchema>;

const NamesSchema = byId(v.unknown());
const ManifestSchema = v.object({
  metadata: v.object({ project_name: MaybeText, adapter_type: MaybeText }),
  nodes: v.record(v.string(), NodeSchema),
  sources: byId(NodeSchema),
  exposures: byId(NodeSchema),
  macros: byId(v.object({ package_name: TextSchema, macro_sql: TextSchema })),
  ...v.entriesFromList(
    ["disabled", "metrics", "semantic_models", "saved_queries", "unit_tests", "functions"],
    NamesSchema,
  ),
});

export interface Manifest extends ProjectContents {
  compiledMacros: (Macro & { isOwn: boolean })[];
}

function parseJson(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw malformed(path, `it is not valid JSON (${messageOf(error).slice(0, 120)})`, WAY_OUT);
  }
}

export async function readManifest(path: string, blob: Blob): Promise<Manifest> {
  const manifest = checked(ManifestSchema, parseJson(path, await readText(path, blob, 400)), path, WAY_OUT);
  const nodes = Object.entries({ ...manifest.sources, ...manifest.nodes }).filter(
    ([, { config }]) => config.enabled !== false,
  );
  const name = manifest.metadata.project_name ?? nodes.at(0)?.[1].package_name ?? "";
  const resources = nodes.flatMap(([id, node]) => resourceOf(id, node) ?? []);
  const known = new Set(resources.map(({ id }) => id));
  for (const { id, dependsOn = [] } of resources) {
    const lost = dependsOn.find((input) => /^(model|seed|source|snapshot)\./.test(input) && !known.has(input));
    if (lost) throw malformed(path, `${id} depends on ${lost}, which it does not hold`, WAY_OUT);
  }

  const resolve = resolverOf(resources);
  const tests = nodes.flatMap(([, node]): GenericTest | [] => {
    if (!node.test_metadata) return [];
    const { name: test, namespace, kwargs } = node.test_metadata;
    const call = literalCalls(typeof kwargs.model === "string" ? kwargs.model : "").at(0);
    return {
      name: namespace && namespace !== "dbt" ? `${namespace}.${test}` : test,
      owner: node.attached_node ?? (call && resolve(call, node.package_name)?.id) ?? node.depends_on.nodes.at(-1) ?? "",
      column: typeof kwargs.column_name === "string" ? kwargs.column_name : undefined,
      arguments: kwargs,
      config: node.config,
    };
  });
  const exposures = Object.values(manifest.exposures).map(({ name, description, url, meta, config, depends_on }) => {
    return { name, description, url: url ?? undefined, config: layered({ meta }, config), dependsOn: depends_on.nodes };
  });

  const { disabled, metrics, semantic_models, saved_queries, unit_tests, functions } = manifest;
  const others = [
    ...nodes.filter(([id, node]) => !known.has(id) && !node.test_metadata).map(([id]) => id),
    ...Object.keys({ ...metrics, ...semantic_models, ...saved_queries, ...unit_tests, ...functions }),
  ];
  const notes = [
    ...(Object.keys(disabled).length > 0 ? [`Disabled, and so left out: ${namesInShort(Object.keys(disabled))}.`] : []),
    ...(others.length > 0 ? [`Whence has no place for these: ${namesInShort(others)}.`] : []),
  ];
  const compiledMacros = Object.entries(manifest.macros).map(([id, macro]) => {
    return { name: nameInId(id), text: macro.macro_sql, isOwn: macro.package_name === name };
  });
  const macros = compiledMacros.flatMap(({ text, isOwn }) => (isOwn ? text : [])).join("\n");
  const adapter = manifest.metadata.adapter_type ?? undefined;
  return { name, resources, tests, exposures, notes, adapter, compiledMacros, macros };
}

function resourceOf(id: string, node: ManifestNode): Resource | undefined {
  const kind = (["model", "snapshot", "seed", "source", "test"] as const).find((one) => one === node.resource_type);
  if (!kind || node.test_metadata) return undefined;
  const { name, description, version } = node;
  return {
    ...{ id, kind, name, description, package: node.package_name },
    source: node.source_name ?? undefined,
    version: version ? { number: version, isLatest: version === (node.latest_version ?? version) } : undefined,
    identifier: node.identifier ?? node.alias ?? name,
    schema: node.schema ?? undefined,
    path: node.original_file_path.replaceAll("\\", "/"),
    config: layered({ meta: node.source_meta }, { meta: node.meta }, node.config),
    columns: Object.values(node.columns).map((column) => {
      return { name: column.name, description: column.description, dataType: column.data_type ?? undefined };
    }),
    code: node.raw_code ?? node.raw_sql ?? "",
    compiled: node.compiled_code ?? node.compiled_sql ?? undefined,
    relation: node.relation_name ?? undefined,
    dependsOn: node.depends_on.nodes,
    macros: node.depends_on.macros,
  };
}
