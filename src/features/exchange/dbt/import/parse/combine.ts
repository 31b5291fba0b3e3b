import { namesInShort, resourceLabel, type Macro, type ProjectContents, type Resource } from "./contents.ts";
import type { Manifest } from "./manifest.ts";

const MACRO = /\{%-?\s*macro\s+(\w+)(?:(?!\{%-?\s*macro\s)[^])*?endmacro/g;

function normal(code: string): string {
  return code.replaceAll("\r\n", "\n").trim();
}

/** The files say what the project is. The manifest adds what dbt has worked out of them, and the packages' models. */
export function combine(folder: ProjectContents, manifest: Manifest): ProjectContents {
  const recorded = new Map(manifest.resources.map((resource) => [resource.id, resource]));
  const [macros, recordedMacros] = [normal(folder.macros), normal(manifest.macros)];
  const compiledMacros = manifest.compiledMacros.map((macro) => {
    return { ...macro, isChanged: macro.isOwn && !macros.includes(normal(macro.text)) };
  });
  const macrosChanged = compiledMacros.some(({ isChanged }) => isChanged);
  const newMacros = Array.from(macros.matchAll(MACRO), ([text, name]): Macro => ({
    name,
    text,
    isChanged: true,
  })).filter(({ text }) => !recordedMacros.includes(text));
  const outdated: string[] = [];
  const own = folder.resources.map((resource): Resource => {
    const twin = recorded.get(resource.id);
    if (!twin) return resource;
    const { relation, identifier, schema, compiled, dependsOn } = twin;
    const usesMacros = twin.macros?.some((id) => id.startsWith(`macro.${folder.name}.`));
    const isCurrent = normal(twin.code) === normal(resource.code) && !(macrosChanged && usesMacros);
    if (!isCurrent && compiled !== undefined) outdated.push(resourceLabel(resource));
    return {
      ...resource,
      relation,
      identifier,
      schema,
      ...(isCurrent && { compiled, dependsOn, macros: twin.macros }),
    };
  });
  const packaged = manifest.resources.filter((resource) => resource.package !== folder.name);
  const packagedIds = new Set(packaged.map(({ id }) => id));
  const stale = `The manifest is older than the files or macros of these, so its SQL is not used for them: ${namesInShort(outdated)}.`;
  return {
    ...folder,
    compiledMacros: [...compiledMacros, ...newMacros],
    resources: [...own, ...packaged],
    tests: [...folder.tests, ...manifest.tests.filter(({ owner }) => packagedIds.has(owner))],
    notes: [...folder.notes, ...(outdated.length > 0 ? [stale] : [])],
  };
}
