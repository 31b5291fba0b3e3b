import { groupedBy } from "../../../../../model/collections.ts";
import { foldName } from "../../../../../sql/names.ts";
import { layered, type Resource } from "./contents.ts";
import { externalSetting } from "./external.ts";

/** The seed that each source table is, by the source table's id, where the project loads its own sources. */
export function seededSources(resources: readonly Resource[]): Map<string, Resource> {
  const seeds = groupedBy(
    resources.filter(({ kind }) => kind === "seed"),
    ({ identifier }) => foldName(identifier),
  );
  const isSame = (source: Resource, seed: Resource): boolean => {
    if (source.relation && seed.relation)
      return foldName(source.relation).replace(/["`]/g, "") === foldName(seed.relation).replace(/["`]/g, "");
    const [schema, custom] = [foldName(source.schema ?? ""), seed.config.schema];
    if (typeof custom === "string") return `_${schema}`.endsWith(`_${foldName(custom)}`);
    return schema === "main" || /^\{\{\s*target\.schema\s*\}\}$/.test(schema);
  };
  return new Map(
    resources.flatMap((source): [string, Resource][] => {
      const isInWarehouse = source.kind === "source" && !source.data && source.whyNoData === undefined;
      const twins = isInWarehouse ? (seeds.get(foldName(source.identifier)) ?? []) : [];
      const seed = twins.find((twin) => isSame(source, twin));
      return seed ? [[source.id, seed]] : [];
    }),
  );
}

/**
 * Some projects load their sources from seeds only when a var asks for it. Such a seed's file is its source table's data.
 * Gives the enabled resources, and the seeds that are so used.
 */
export function withSeedsData(enabled: Resource[], disabled: Resource[]): { filled: Resource[]; used: Set<Resource> } {
  const switchedOff = disabled.filter(({ kind, config }) => kind === "seed" && typeof config.enabled === "string");
  const inWarehouse = enabled.filter(({ config }) => externalSetting(config, "external_location") === undefined);
  const seeds = seededSources([...inWarehouse, ...switchedOff]);
  const used = new Set<Resource>();
  const filled = enabled.map((source) => {
    const seed = seeds.get(source.id);
    if (!seed || !switchedOff.includes(seed)) return source;
    used.add(seed);
    return { ...source, data: seed.data, config: layered(source.config, { column_types: seed.config.column_types }) };
  });
  return { filled, used };
}
