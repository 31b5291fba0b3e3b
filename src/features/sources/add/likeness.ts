import { headerKey } from "../../../files/table/region.ts";
import { headersOf } from "../../../files/typing/match-columns.ts";
import { lastingName } from "../../../model/file-names.ts";
import { isWaiting } from "../../../model/origins.ts";
import type { Recipe } from "../../../model/recipe.ts";
import { Refusal } from "../../../model/refusal.ts";
import { nodesOfKind, type NodeId, type Source, type Workspace } from "../../../model/workspace.ts";
import { PastedRange } from "../pasted-range.ts";
import { areLikeSheets } from "./layouts.ts";

/** The share of the two tables' headers that must be the same. */
const LIKE_HEADERS = 0.7;

function hasLikeHeaders({ recipe }: Source, other: string[]): boolean {
  const headers = new Set(other.filter(Boolean).map(headerKey));
  const named = recipe.columns.map(headersOf).filter((each) => each.length > 0);
  const shared = named.filter((each) => each.some((header) => headers.has(header))).length;
  return shared >= 2 && shared >= LIKE_HEADERS * Math.max(named.length, headers.size);
}

/** A file was not added, since it may be the next file of these sources, the likeliest first. */
export class LooksFamiliar extends Refusal {
  readonly sources: NodeId[];

  constructor(file: File, sources: Source[]) {
    super("looks-familiar", `${file.name} looks like a file of ${sources.map(({ name }) => name).join(" or ")}.`);
    this.sources = sources.map(({ id }) => id);
  }
}

/** The sources that a file is like, by its name or by the headers of one of its tables, the likeliest first. */
export function sourcesLike(workspace: Workspace, file: File, tables: string[][]): Source[] {
  const name = file instanceof PastedRange ? "" : lastingName(file.name);
  const likeness = (source: Source): number =>
    (tables.some((headers) => hasLikeHeaders(source, headers)) ? 2 : 0) +
    (name !== "" && (isWaiting(source) ? [source] : source.files).some((each) => lastingName(each.name) === name)
      ? 1
      : 0);
  return nodesOfKind(workspace, "source")
    .filter((source) => likeness(source) > 0)
    .sort((a, b) => likeness(b) - likeness(a));
}

const headersIn = ({ columns }: Recipe): string[] => columns.map(({ header }) => header);

/** Refuses a file that is like a source's. `recipes` are read from it. */
export function checkUnfamiliar(workspace: Workspace, file: File, recipes: Recipe[]): void {
  const alike = sourcesLike(workspace, file, recipes.map(headersIn));
  if (alike.length > 0) throw new LooksFamiliar(file, alike);
}

/** A workbook was not added, since these of its sheets have one layout, and may be wanted as one source. */
export class LooksStackable extends Refusal {
  readonly sheets: string[];

  constructor(file: File, sheets: string[]) {
    super("looks-stackable", `${file.name} has several sheets of one layout.`);
    this.sheets = sheets;
  }
}

export function checkUnstackable(file: File, recipes: Recipe[]): void {
  const hasLike = (recipe: Recipe): boolean =>
    recipes.some((other) => other.sheet !== recipe.sheet && areLikeSheets(headersIn(recipe), headersIn(other)));
  const sheets = new Set(recipes.filter(hasLike).flatMap(({ sheet }) => sheet ?? []));
  if (sheets.size > 0) throw new LooksStackable(file, [...sheets]);
}
