import * as v from "valibot";
import { groupedBy } from "../../../../../model/collections.ts";
import { listSome } from "../../../../../model/wording.ts";
import type { DbtCall } from "../jinja/calls.ts";
import { toStr } from "../jinja/text.ts";
import type { Target } from "../macros/environment.ts";
import type { MacroLibrary } from "../macros/library.ts";
import type { TableData } from "./project.ts";

export type DbtConfig = Partial<Record<string, unknown>>;

/** A thing in dbt's graph, from the project's files or from its manifest. A "test" is a singular one. */
export interface Resource {
  /** dbt's own unique id, such as model.shop.orders. */
  id: string;
  kind: "model" | "snapshot" | "seed" | "source" | "test";
  package: string;
  name: string;
  /** The source that a source table is in. */
  source?: string;
  version?: { number: string; isLatest: boolean };
  /** Its name in the warehouse, by which SQL may qualify its columns. */
  identifier: string;
  schema?: string;
  path: string;
  description: string;
  config: DbtConfig;
  columns: { name: string; description: string; dataType?: string }[];
  code: string;
  data?: TableData;
  /** A sentence, for a source table whose `external_location` gives no files. */
  whyNoData?: string;
  /** Only a manifest knows these. */
  compiled?: string;
  relation?: string;
  dependsOn?: string[];
  macros?: string[];
}

export interface GenericTest {
  /** With its package, where it has one. */
  name: string;
  owner: string;
  /** SQL, so it may be quoted or be an expression. */
  column?: string;
  arguments: DbtConfig;
  config: DbtConfig;
}

export interface Exposure {
  name: string;
  description: string;
  url?: string;
  config: DbtConfig;
  dependsOn: (string | DbtCall)[];
}

export interface Macro {
  name: string;
  text: string;
  /** The manifest and the project's files disagree about it. */
  isChanged?: boolean;
}

/** A project in dbt's terms. */
export interface ProjectContents {
  name: string;
  resources: Resource[];
  tests: GenericTest[];
  exposures: Exposure[];
  /** Absent for a manifest, which does not record them. */
  vars?: ReadonlyMap<string, unknown>;
  /** The text of the project's own macros. */
  macros: string;
  /** Absent for a manifest, whose compiled SQL stands in for its macros. */
  library?: MacroLibrary;
  target?: Target;
  /** Those behind a manifest's compiled SQL, dbt's own and the packages' too. */
  compiledMacros?: Macro[];
  adapter?: string;
  notes: string[];
}

export function isMapping(value: unknown): value is DbtConfig {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function mappingOf(value: unknown): DbtConfig {
  return isMapping(value) ? value : {};
}

export const SettingsSchema = v.nullish(v.custom<DbtConfig>(isMapping), () => ({}));
export const TextSchema = v.nullish(v.string(), "");
/** YAML reads `name: 2024` as a number. */
export const ScalarSchema = v.pipe(
  v.union([v.string(), v.bigint(), v.number(), v.boolean()]),
  v.transform((value) => String(value)),
);

export function listOf<Item extends v.GenericSchema>(
  item: Item,
): v.NullishSchema<v.ArraySchema<Item, undefined>, () => []> {
  return v.nullish(v.array(item), (): [] => []);
}

/** A later layer wins, save that `meta` and `column_types` add up. */
export function layered(...layers: DbtConfig[]): DbtConfig {
  const merged = (key: string): DbtConfig =>
    Object.fromEntries(layers.flatMap((layer) => Object.entries(mappingOf(layer[key]))));
  const all: DbtConfig = Object.fromEntries(layers.flatMap((layer) => Object.entries(layer)));
  return { ...all, meta: merged("meta"), column_types: merged("column_types") };
}

/** `cents`, of macro.shop.cents. */
export function nameInId(id: string): string {
  return id.slice(id.lastIndexOf(".") + 1);
}

export function resourceLabel({ kind, source, name, version }: Resource): string {
  return `${kind} ${source === undefined ? "" : `${source}.`}${name}${version ? ` v${version.number}` : ""}`;
}

export type Resolver = (call: DbtCall, fromPackage: string) => Resource | undefined;

/** Finds what a `ref()` or `source()` means. */
export function resolverOf(resources: readonly Resource[]): Resolver {
  const byName = groupedBy(resources, ({ name }) => name);
  return ({ name, positional, named }, fromPackage) => {
    const [first, last] = [positional.at(0), positional.at(-1)];
    if (typeof last !== "string" || positional.length > 2) return undefined;
    const version = named.get("version") ?? named.get("v") ?? null;
    const matches = (byName.get(last) ?? []).filter((one) => {
      if (name === "source") return positional.length === 2 && one.source === first;
      if (name !== "ref" || one.kind === "source" || one.kind === "test") return false;
      if (positional.length === 2 && one.package !== first) return false;
      return version === null ? (one.version?.isLatest ?? true) : one.version?.number === toStr(version);
    });
    return matches.find((one) => one.package === fromPackage) ?? matches.at(0);
  };
}

export function namesInShort(names: readonly string[]): string {
  return listSome(names, names.length > 12 ? 10 : 12);
}
