import * as v from "valibot";
import type { SourceFile } from "./recipe.ts";

/** A column's header in the file or, where it has none, `column_` and its letters. */
const Label = v.string();

/** Leaves out, or keeps, every row that has this text in this column. Empty text stands for an empty cell. */
const RowRuleSchema = v.object({
  keep: v.boolean(),
  column: Label,
  text: v.string(),
  /** Any number may stand where the text has one: "Page 2 of 9". */
  anyNumber: v.optional(v.literal(true)),
});
export type RowRule = v.InferOutput<typeof RowRuleSchema>;

/** How the rows and columns that are found in each file become the table's. They apply in this order. */
export const ReshapingSchema = v.object({
  /** Of several that fit a row, the last holds. */
  rowRules: v.optional(v.array(RowRuleSchema)),
  merges: v.optional(v.array(v.object({ from: Label, into: Label }))),
  fillDown: v.optional(v.array(Label)),
  /** The headers of the periods that become rows. Any header that is written like one of them joins them. */
  unpivot: v.optional(v.array(Label)),
});
export type Reshaping = v.InferOutput<typeof ReshapingSchema>;

export function likenessText({ column, text, anyNumber }: Omit<RowRule, "keep">): string {
  return text === "" ? `with no ${column}` : `with “${anyNumber ? text.replace(/\d+/g, "#") : text}” in ${column}`;
}

/** Each rule in words, with the change that takes it away. */
export function rulesOf(reshaping: Reshaping): { text: string; without: Reshaping }[] {
  const { rowRules = [], merges = [], fillDown = [], unpivot } = reshaping;
  return [
    ...rowRules.map((rule, at) => ({
      text: `${rule.keep ? "Keep" : "Leave out"} rows ${likenessText(rule)}`,
      without: { rowRules: rowRules.toSpliced(at, 1) },
    })),
    ...merges.map(({ from, into }, at) => ({
      text: `Merge ${from} into ${into}`,
      without: { merges: merges.toSpliced(at, 1) },
    })),
    ...fillDown.map((label, at) => ({ text: `Fill ${label} down`, without: { fillDown: fillDown.toSpliced(at, 1) } })),
    ...(unpivot ? [{ text: `Unpivot the columns like ${unpivot[0]}`, without: { unpivot: undefined } }] : []),
  ];
}

/** What was chosen for one file alone, a choice to a line. */
export function fileChoiceLines({ name, range, chosenRows = [] }: SourceFile): string[] {
  const choices = chosenRows.map(({ row, keep }) => `${keep ? "keep" : "leave out"} row ${row}`);
  if (range) choices.unshift(`read rows ${range.firstRow} to ${range.lastRow ?? "the last"}`);
  return choices.map((choice) => `In ${name}: ${choice}`);
}
