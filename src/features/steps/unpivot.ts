import { isFloatType } from "../../model/table.ts";
import { valuesLabel } from "../../model/type-words.ts";
import { counted } from "../../model/wording.ts";
import { quoteIfNeeded, sameName } from "../../sql/names.ts";
import type { Step } from "./step.ts";
import { clause, columnOf, familyOf, incomplete, inquire } from "./writer.ts";
import type { Remark, StepContext, Written } from "./writer.ts";

export async function writeUnpivot(context: StepContext, step: Step<"unpivot">): Promise<Written> {
  const { input } = context;
  const turned = step.columns.map((name) => columnOf(input, name));
  const kept = input.columns.map(({ name }) => name).filter((name) => !step.columns.includes(name));
  if (turned.length === 0) throw incomplete("Choose the columns to turn into rows.");
  const odd = turned.find((column) => familyOf(column) !== familyOf(turned[0]));
  if (odd) {
    throw incomplete(
      `${turned[0].name} is ${familyOf(turned[0])} and ${odd.name} is ${familyOf(odd)}, so they cannot share a column. Leave one out, or change its type.`,
    );
  }
  const [name, value] = [step.nameColumn.trim(), step.valueColumn.trim()];
  if (name === "" || value === "") throw incomplete("Name the two new columns.");
  const taken = [...kept, name].find((each) => sameName(each, value)) ?? kept.find((each) => sameName(each, name));
  if (taken !== undefined) throw incomplete(`Two columns would be called ${taken}. Choose another name.`);

  const from = quoteIfNeeded(input.name);
  const others = kept.length > 0 ? `COLUMNS(* EXCLUDE (${kept.map(quoteIfNeeded).join(", ")}))` : "COLUMNS(*)";
  const on = clause("ON", step.takesLater ? [others] : turned.map(({ sql }) => sql));
  const sql = `UNPIVOT ${from}\n${on}\nINTO NAME ${quoteIfNeeded(name)} VALUE ${quoteIfNeeded(value)}`;

  const remarks: Remark[] = [];
  const [filled] = await inquire(context, `SELECT ${turned.map((column) => `count(${column.sql})`)} FROM ${from}`);
  const empty = filled.reduce((sum, count) => sum + input.rowCount - Number(count), 0);
  if (empty > 0) remarks.push({ tone: "note", text: `No row is made for ${counted(empty, "empty value")}.` });
  const float = turned.find(({ type }) => isFloatType(type));
  if (float && !turned.every(({ type }) => isFloatType(type))) {
    remarks.push({
      tone: "warning",
      text: `${float.name} holds ${valuesLabel(float.type)}, so no value stays an exact decimal.`,
    });
  }
  const total = turned.find((column) => /total|^sum\b|^ytd\b/i.test(column.name));
  if (total && turned.length > 1) {
    remarks.push({
      tone: "warning",
      text: `If ${total.name} adds up other columns, leave it out, or they count twice.`,
    });
  }
  return { sql, remarks };
}
