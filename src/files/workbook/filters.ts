import { parseRange } from "../grid/cells.ts";
import type { PivotFilter } from "../grid/sheet.ts";
import type { Package } from "./package.ts";
import { nameId, type XmlScanner } from "./xml-scanner.ts";

const [AUTO_FILTER, FILTER_COLUMN, SAVED_VIEW] = ["autoFilter", "filterColumn", "customSheetView"].map(nameId);
const [LOCATION, PIVOT_FIELD, ITEM, PAGE_FIELD, FILTER, CACHE_FIELD] = [
  "location",
  "pivotField",
  "item",
  "pageField",
  "filter",
  "cacheField",
].map(nameId);

/** Follows the tags of a sheet or an Excel table, for the columns whose filter has a condition. */
export class FilterReader {
  readonly columns = new Set<number>();
  #firstColumn = 1;
  #column: number | undefined;
  #inSavedView = false;

  read(tag: number, xml: XmlScanner): void {
    if (Math.abs(tag) === SAVED_VIEW) this.#inSavedView = tag > 0;
    else if (this.#inSavedView) return;
    else if (tag === AUTO_FILTER) this.#firstColumn = parseRange(xml.attribute("ref") ?? "")?.firstColumn ?? 1;
    else if (tag === FILTER_COLUMN) this.#column = this.#firstColumn + Number(xml.attribute("colId"));
    else if (tag === -FILTER_COLUMN) this.#column = undefined;
    else if (this.#column) this.columns.add(this.#column);
  }
}

async function fieldNames(parts: Package, pivotPath: string): Promise<string[]> {
  const cache = (await parts.relationshipsOf(pivotPath)).find(({ type }) => type === "pivotCacheDefinition");
  const names: string[] = [];
  if (!cache || !parts.has(cache.path)) return names;
  await parts.visit(cache.path, (tag, xml) => {
    if (tag === CACHE_FIELD) names.push(xml.attribute("name") ?? "");
  });
  return names;
}

async function readPivotFilter(parts: Package, path: string): Promise<PivotFilter[]> {
  const filtered = new Set<number>();
  let [location, field, isPlaced] = ["", -1, false];
  await parts.visit(path, (tag, xml) => {
    if (tag === LOCATION) location = xml.attribute("ref") ?? "";
    else if (tag === PIVOT_FIELD) [field, isPlaced] = [field + 1, xml.attribute("axis") !== undefined];
    else if (tag === ITEM && isPlaced && /^(1|true)$/.test(xml.attribute("h") ?? "")) filtered.add(field);
    else if (tag === FILTER || (tag === PAGE_FIELD && xml.attribute("item")))
      filtered.add(Number(xml.attribute("fld")));
  });
  const range = parseRange(location);
  const fields = [...filtered].filter(Number.isInteger);
  if (!range || fields.length === 0) return [];
  const names = await fieldNames(parts, path);
  return [{ range, fields: fields.map((index) => names[index] ?? `field ${index + 1}`) }];
}

/** The pivot tables of a sheet that leave out some of their data. */
export async function readPivotFilters(parts: Package, sheetPath: string): Promise<PivotFilter[]> {
  const filters: PivotFilter[] = [];
  for (const { type, path } of await parts.relationshipsOf(sheetPath)) {
    if (type === "pivotTable" && parts.has(path)) filters.push(...(await readPivotFilter(parts, path)));
  }
  return filters;
}
