import { spell } from "../../../../../model/report/spell.ts";
import { foldName } from "../../../../../sql/names.ts";
import { readReferences } from "../../../../../sql/references/references.ts";
import type { Budget } from "../jinja/render.ts";
import type { VarRead } from "../jinja/variables.ts";
import {
  mappingOf,
  namesInShort,
  resolverOf,
  resourceLabel,
  type Exposure,
  type ProjectContents,
  type Resource,
} from "../parse/contents.ts";
import { paced } from "../../../../../model/pace.ts";
import type { DbtModel, DbtProject, DbtReport, DbtTable } from "../parse/project.ts";
import { seededSources } from "../parse/seeded.ts";
import { genericChecks, recordedChecks, singularCheck } from "./checks.ts";
import { relationsOf } from "./compiled.ts";
import type { Context } from "./context.ts";
import { indexMacros } from "./doubts.ts";
import type { ModelDraft } from "./draft.ts";
import { drafting } from "./drafting.ts";
import { exposureMeta, readExported, tableMeta } from "./exported.ts";
import { Names, nameTables, validName } from "./names.ts";
import { chooseParameters, finishedSql } from "./parameters.ts";
import { dbtAnnotations, dbtTableOf } from "./tables.ts";
import { seedColumns } from "./warehouse.ts";

const HOOKS = ["pre-hook", "pre_hook", "post-hook", "post_hook", "sql_header"];

/** Puts a project into Whence's terms. */
export async function describeProject(contents: ProjectContents, budget: Budget): Promise<DbtProject> {
  const { resources } = contents;
  const notes = [...contents.notes];
  const exported = readExported(contents, budget);
  const seeded = seededSources(resources);
  const nodes = resources.filter(({ id, kind }) => kind !== "test" && !seeded.has(id));
  const names = new Names(notes);
  const nodeNames = nameTables(nodes, names);
  for (const parameter of exported?.parameters.values() ?? [])
    parameter.name = names.claim(parameter.name, `var ${parameter.name}`);
  const macros = [...contents.macros.matchAll(/\{%-?\s*(macro|test)\s+(\w+)/g)];
  const context: Context = {
    ...{ contents, exported, budget, notes },
    resolve: resolverOf(resources),
    byId: new Map(resources.map((resource) => [resource.id, resource])),
    byRelation: relationsOf(resources),
    ownMacros: new Set(macros.map(([, kind, name]) => (kind === "test" ? `test_${name}` : name))),
    compiledMacros: indexMacros(contents.compiledMacros ?? []),
    nameOf: ({ id, name }) => nodeNames.get(seeded.get(id)?.id ?? id) ?? name,
    columnsOf: ({ id }) => columnsOf(seeded.get(id)?.id ?? id),
  };
  const { draftOf, columnsOf } = drafting(context, nodes, await seedColumns(nodes));

  const standIns = new Set(nodes.flatMap((node) => tableMeta(node)?.tests ?? []));
  const drafts = new Map<Resource, ModelDraft>();
  for await (const resource of paced(resources)) {
    const { kind, name } = resource;
    if (kind === "seed" || kind === "source" || (kind === "test" && standIns.has(name))) continue;
    drafts.set(resource, draftOf(resource));
  }
  const readsOfTests: VarRead[] = [];
  const checks = [...(await genericChecks(context, readsOfTests)), ...recordedChecks(nodes, context)];
  const parameters = chooseParameters(drafts, readsOfTests, context, names);

  const known = new Map(
    [...nodeNames.values(), ...[...parameters.values()].map(({ name }) => name)].map((name) => [foldName(name), name]),
  );
  const models: DbtModel[] = [];
  for (const [resource, draft] of drafts) {
    const sql = draft.cannotRun ? draft.text : finishedSql(draft, parameters, context);
    if (resource.kind === "test") checks.push(...singularCheck(resource, draft, sql, context));
    else models.push(modelOf(resource, draft, sql, known, context));
  }
  const tables: DbtTable[] = [];
  for (const node of nodes.filter((one) => !drafts.has(one)))
    tables.push(await dbtTableOf(node, context.nameOf(node), notes));
  const reports = contents.exposures.map((exposure) => reportOf(exposure, context, names));
  notes.push(...settingsLeftOut(nodes), ...mergers(seeded, context));

  const name = validName(exported?.name ?? (contents.name || "dbt project"));
  return {
    name,
    ...(exported?.separators && { separators: exported.separators }),
    tables,
    models,
    checks,
    parameters: [...parameters.values()],
    reports,
    notCarried: [...new Set(notes)],
  };
}

function modelOf(
  resource: Resource,
  draft: ModelDraft,
  sql: string,
  known: ReadonlyMap<string, string>,
  context: Context,
): DbtModel {
  const model = { name: context.nameOf(resource), ...dbtAnnotations(resource), sql };
  if (draft.cannotRun) return { ...model, inputs: draft.inputs, cannotRun: draft.cannotRun };
  const { tables, parameters } = readReferences(sql);
  const read = new Set([...tables, ...parameters].flatMap(({ name }) => known.get(foldName(name)) ?? []));
  const unread = draft.inputs.filter((input) => !read.has(input));
  if (unread.length > 0)
    context.notes.push(`In dbt, ${model.name} also comes after ${namesInShort(unread)}, which its SQL does not read.`);
  if (!draft.doubt) return { ...model, inputs: [...read] };
  const cannotRun = `It does not run yet, because ${draft.doubt}. Accept dbt's SQL, or edit it into plain SQL.`;
  return { ...model, sql: resource.code, inputs: [...read], cannotRun, compiledSql: sql };
}

function settingsLeftOut(nodes: readonly Resource[]): string[] {
  const note = (sentence: string, applies: (config: Resource["config"]) => boolean): string[] => {
    const labels = nodes.filter(({ config }) => applies(config)).map(resourceLabel);
    return labels.length > 0 ? [`${sentence}: ${namesInShort(labels)}.`] : [];
  };
  const isSet = (setting: unknown): boolean => (Array.isArray(setting) ? setting.length > 0 : Boolean(setting));
  return [
    ...note("Hooks and SQL headers do not run, which may change the rows of these", (config) =>
      HOOKS.some((hook) => isSet(config[hook])),
    ),
    ...note(
      "These are built whole each time, and not incrementally",
      ({ materialized }) => materialized === "incremental",
    ),
    ...note(
      "The contracts of these are not enforced, so their columns have the types that their SQL gives",
      ({ contract }) => mappingOf(contract).enforced === true,
    ),
  ];
}

function mergers(seeded: ReadonlyMap<string, Resource>, { byId, nameOf }: Context): string[] {
  return [...seeded].flatMap(([id, seed]) => {
    const source = byId.get(id);
    return source
      ? `The ${resourceLabel(source)} is taken to be the seed ${nameOf(seed)}, which has its table's name and schema.`
      : [];
  });
}

const ROWS_SHOWN = 10;

export function reportOf(
  exposure: Exposure,
  { contents, byId, resolve, nameOf, notes }: Context,
  names: Names,
): DbtReport {
  const { description, url, dependsOn } = exposure;
  const meta = exposureMeta(exposure);
  const name = names.claim(meta?.name ?? exposure.name, `exposure ${exposure.name}`);
  const found = dependsOn.flatMap(
    (input) => (typeof input === "string" ? byId.get(input) : resolve(input, contents.name)) ?? [],
  );
  if (found.length < dependsOn.length)
    notes.push(`The exposure ${exposure.name} also depends on things that are left out.`);
  const inputs = [...new Set(found.map(nameOf))];
  if (meta) return { name, description, text: meta.text, inputs };
  const tables = inputs.map((node) => spell({ kind: "table", node, where: [], limit: ROWS_SHOWN }));
  return {
    name,
    description: [description.trim(), url].filter(Boolean).join("\n\n"),
    text: tables.join("\n\n"),
    inputs,
  };
}
