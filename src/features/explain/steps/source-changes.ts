import { ORIGIN_FIELDS, type OriginField } from "../../../model/origin-columns.ts";
import type { Overrides, Recipe, RecipeColumn } from "../../../model/recipe.ts";
import { isNumericType } from "../../../model/table.ts";
import { typeChangeWords } from "../../../model/type-words.ts";
import type { ColumnChanges, SharedColumn } from "../../compare/changes/columns.ts";

/** More digits, or a time of day, come with the values of a file. Numbers that turn into text are another matter. */
export function keepsItsKind({ before, after }: SharedColumn): boolean {
  const types = [before.type, after.type];
  return types[0] === types[1] || types.every(isNumericType) || types.every((type) => /^(DATE|TIMESTAMP)$/.test(type));
}

export function isReshaped({ added, gone, retyped, reordered }: ColumnChanges): boolean {
  return added.length > 0 || gone.length > 0 || reordered || !retyped.every(keepsItsKind);
}

export function describeColumnChanges({ added, gone, retyped, reordered }: ColumnChanges): string[] {
  return [
    ...gone.map(({ name }) => `${name} is gone`),
    ...added.map(({ name }) => `${name} is new`),
    ...retyped.map(({ name, before, after }) => `${name} went ${typeChangeWords(before.type, after.type)}`),
    ...(reordered ? ["the columns are in another order"] : []),
  ];
}

const SETTINGS: Record<keyof Overrides, string> = {
  range: "the range",
  headerRows: "the number of header rows",
  encoding: "the encoding",
  delimiter: "the delimiter",
  allText: "reading everything as text",
  keepAllRows: "keeping all rows",
  rowRules: "the rows to leave out or keep",
  merges: "the merging of columns",
  fillDown: "the filling down of labels",
  unpivot: "the unpivoting of periods",
  keepSpaces: "keeping spaces around text",
  decimalMark: "the decimal mark",
  dateOrder: "the order of dates",
};

/** What a person chose otherwise. A recipe also changes by itself, as it learns from each file, which is left out. */
export function describeChoices(before: Recipe, after: Recipe): string[] {
  const spelled = (choice: unknown): string =>
    JSON.stringify(choice instanceof Object ? Object.entries(choice).sort() : choice === false ? undefined : choice);
  const settings = (Object.keys(SETTINGS) as (keyof Overrides)[]).filter(
    (key) => spelled(before.overrides[key]) !== spelled(after.overrides[key]),
  );
  const ofColumn = (column: RecipeColumn): string[] => {
    const was = before.columns.find(({ header, position }) => header === column.header && position === column.position);
    if (!was) return [];
    return [
      ...(was.name === column.name ? [] : [`${was.name} is now called ${column.name}`]),
      ...(spelled(was.chosen ?? {}) === spelled(column.chosen ?? {}) ? [] : [`${column.name} is read in another way`]),
    ];
  };
  return [
    ...settings.map((key) => `${SETTINGS[key]} changed`),
    ...after.columns.flatMap(ofColumn),
    ...(Object.keys(ORIGIN_FIELDS) as OriginField[])
      .filter((field) => before[field] !== after[field])
      .map((field) => `the column of ${ORIGIN_FIELDS[field].words}s changed`),
  ];
}
