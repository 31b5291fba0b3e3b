import type { RecipeColumn } from "../../../model/recipe.ts";
import type { Part } from "../column/part.ts";
import type { Family } from "../column/profile.ts";
import type { Settle } from "./ask.ts";
import { settleCentury } from "./century.ts";
import { settleCurrencies } from "./currencies.ts";
import { settleDebitAndCredit } from "./debit-credit.ts";
import { settleErrors } from "./faults.ts";
import { settleOffsets } from "./offsets.ts";

const DOUBTS: Partial<Record<Family, Settle[]>> = {
  number: [settleDebitAndCredit, settleCurrencies, settleErrors],
  moment: [settleOffsets, settleCentury],
};

/** Asks what the values mean, now that their spelling is known. Undefined where an answer keeps the column as text. */
export function settleDoubts(column: RecipeColumn, parts: Part[], family: Family | undefined): Part[] | undefined {
  const doubts = (family && DOUBTS[family]) ?? [];
  return doubts.reduce<Part[] | undefined>((settled, settle) => settled && settle(column, settled), parts);
}
