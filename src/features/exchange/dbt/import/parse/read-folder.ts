import { literalCalls } from "../jinja/calls.ts";
import { evaluateArguments, type DbtFunction } from "../jinja/expressions.ts";
import { render, type Budget } from "../jinja/render.ts";
import { asText, cannotUse, orUnsupported, Unsupported, type Datum } from "../jinja/values.ts";
import { varFunction } from "../jinja/variables.ts";
import { envVarFunction, targetObject } from "../macros/environment.ts";
import {
  layered,
  mappingOf,
  namesInShort,
  resourceLabel,
  type DbtConfig,
  type ProjectContents,
  type Resource,
} from "./contents.ts";
import { malformed } from "./decode.ts";
import { externalSetting } from "./external.ts";
import { listProject, type Listing } from "./listing.ts";
import { readMacros, readTarget } from "./packages.ts";
import { paced } from "../../../../../model/pace.ts";
import type { ProjectFiles } from "./project.ts";
import { configOf, NO_PLACE_FOR } from "./properties.ts";
import { gatherResources } from "./resources.ts";
import { withSeedsData } from "./seeded.ts";
import { inlineSettings, settingsAt, type ProjectFile } from "./settings.ts";

const RENDERED_SETTINGS = ["severity", "warn_if", "error_if", "fail_calc", "external_location"];

/** `files` are by their paths from dbt_project.yml. */
export async function readFolder(files: ProjectFiles, project: ProjectFile, budget: Budget): Promise<ProjectContents> {
  const listing = await listProject(files, project);
  const { [project.name]: own, ...shared } = project.vars;
  const isScoped = Object.keys(mappingOf(own)).length > 0;
  const vars = new Map(Object.entries(isScoped ? { ...shared, ...mappingOf(own) } : project.vars));
  const readVar = varFunction(vars, budget);
  const doc: DbtFunction = (args, scope) =>
    listing.docs.get(asText(evaluateArguments(args, scope).positional.at(-1) ?? null)) ?? cannotUse("a missing doc");
  const library = await readMacros(files, project, listing.macros);
  const target = await readTarget(files, project, budget);
  const notes: string[] = [];
  const inYaml = new Map(
    Object.entries<Datum>({ doc, var: readVar, env_var: envVarFunction(notes), target: targetObject(target, notes) }),
  );
  const text = (template: string): string => {
    const rendered = orUnsupported(() => render(template, inYaml, budget));
    return rendered instanceof Unsupported ? template : rendered.text;
  };

  const setting = { project: project.name, library, target, vars, readVar, notes };
  const inline = new Map<string, DbtConfig>();
  for await (const { code } of paced([...listing.models, ...listing.tests]))
    inline.set(code, inlineSettings(code, setting, budget));
  const gathered = gatherResources(
    listing,
    project,
    (code) => inline.get(code) ?? inlineSettings(code, setting, budget),
  );
  notes.push(...gathered.notes);
  const disabled: string[] = [];
  const isEnabled = ({ enabled = true }: DbtConfig, label: string): boolean => {
    const answer =
      typeof enabled === "string" ? text(enabled).trim().toLowerCase() : enabled === false ? "false" : "true";
    if (answer === "false") disabled.push(label);
    else if (answer !== "true") notes.push(`Only dbt can tell whether the ${label} is enabled, so it is taken to be.`);
    return answer !== "false";
  };
  const withRendered = (config: DbtConfig): DbtConfig => {
    const all: DbtConfig = { ...config, external_location: externalSetting(config, "external_location") };
    const texts = RENDERED_SETTINGS.flatMap((key) =>
      typeof all[key] === "string" ? [[key, text(all[key])] as const] : [],
    );
    return { ...config, ...Object.fromEntries(texts) };
  };
  const off = gathered.resources.filter((resource) => !isEnabled(resource.config, resourceLabel(resource)));
  const { filled, used } = withSeedsData(
    gathered.resources.filter((resource) => !off.includes(resource)),
    off,
  );
  if (used.size > 0) {
    notes.push(
      `These seeds are switched off, and may be only samples, but fill the source tables of their names: ${namesInShort([...used].map(({ name }) => name))}.`,
    );
  }
  const resources = filled.map((resource) => ({
    ...resource,
    description: text(resource.description),
    identifier: text(resource.identifier),
    columns: resource.columns.map((column) => ({ ...column, description: text(column.description) })),
    config: withRendered(resource.config),
  }));
  checkDistinct(resources);
  const labels = new Map(resources.map((resource) => [resource.id, resourceLabel(resource)]));
  const tests = gathered.tests
    .filter(({ name, owner, config }) => labels.has(owner) && isEnabled(config, `test ${name} of ${labels.get(owner)}`))
    .map((test) => ({ ...test, config: withRendered(test.config) }));

  const exposures = listing.properties
    .flatMap(({ properties, folders }) =>
      properties.exposures.map((exposure) => ({
        name: exposure.name,
        description: text(exposure.description),
        url: exposure.url ?? undefined,
        config: layered(settingsAt(project.exposures, [project.name, ...folders, exposure.name]), configOf(exposure)),
        dependsOn: exposure.depends_on.flatMap(literalCalls),
      })),
    )
    .filter(({ name, config }) => isEnabled(config, `exposure ${name}`));

  const unused = disabled.filter((label) => ![...used].some((seed) => resourceLabel(seed) === label));
  if (unused.length > 0) notes.push(`Disabled, and so left out: ${namesInShort(unused)}.`);
  notes.push(...leftOut(listing, project, files));
  return {
    name: project.name,
    resources,
    tests,
    exposures,
    vars,
    macros: listing.macros.join("\n"),
    library,
    target,
    notes,
  };
}

function checkDistinct(resources: readonly Resource[]): void {
  const paths = new Map<string, string>();
  for (const resource of resources) {
    // Models, seeds and snapshots share the names that ref() takes.
    const key = resource.id.replace(/^(seed|snapshot)\./, "model.");
    const first = paths.get(key);
    if (first) throw malformed(resource.path, `its ${resourceLabel(resource)} has the same name as one in ${first}`);
    paths.set(key, resource.path);
  }
}

function leftOut({ analyses, properties }: Listing, project: ProjectFile, files: ProjectFiles): string[] {
  const others = [
    ...analyses.map(({ path }) => path),
    ...NO_PLACE_FOR.flatMap((section) =>
      properties.flatMap((file) => file.properties[section].map(({ name }) => `${section}.${name}`)),
    ),
    ...(["on-run-start", "on-run-end"] as const).filter((hook) => project[hook]),
  ];
  const packages = ["packages.yml", "dependencies.yml"].find((path) => files.has(path));
  return [
    ...(others.length > 0 ? [`Whence has no place for these: ${namesInShort(others)}.`] : []),
    ...(packages ? [`The models of the packages in ${packages} come along only through a manifest.`] : []),
    ...(files.has(".dbtignore") ? [".dbtignore is not applied, so the files that it names come along too."] : []),
  ];
}
