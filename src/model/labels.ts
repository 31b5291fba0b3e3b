import { foldName } from "../sql/names.ts";
import type { TableNode } from "./kinds.ts";
import { isNumericType, type Column, type Value } from "./table.ts";

const PERIOD = /(^|[_ ])(quarter|qtr|week|weekday|day|hour)$/i;
/** Such as sales_per_day or revenue_last_year, which end like a label. */
const MEASURE =
  /(^|[_ ])(per|last|this|prior|previous|next|to|sum|total|count|avg|min|max|amount|revenue|cost|rank|row)[_ (]|\(/i;
const IDENTIFIER = /(^|[_ ])id$/i;
const NESTED = /\]$|^(STRUCT|MAP|UNION|BLOB|INTERVAL)/;

/** The indexes of the declared grain. None where it names a column that is gone. */
export function grainColumns({ grain = [] }: TableNode, columns: readonly Column[]): number[] {
  const indexes = grain.map((name) => columns.findIndex((column) => foldName(column.name) === foldName(name)));
  return indexes.includes(-1) ? [] : indexes;
}

/**
 * The indexes of the columns that say what `row` is about, and not how much. Those most likely to outlast a rerun come
 * first: ids, then from the left, where a query puts what it groups by. The `shown` column comes last.
 */
export function labelColumns(columns: readonly Column[], row: readonly Value[], shown: number): number[] {
  const isLabel = ({ name, type }: Column, value: Value): boolean => {
    if (!isNumericType(type)) return !NESTED.test(type);
    const isWhole = /INT|,0\)$/.test(type) || (type === "DOUBLE" && /\.0$/.test(value ?? ""));
    return isWhole && !MEASURE.test(name) && (namesLabels(name) || PERIOD.test(name));
  };
  const rank = (index: number): number => (index === shown ? 2 : IDENTIFIER.test(columns[index].name) ? 0 : 1);
  return [...columns.keys()]
    .filter((index) => isLabel(columns[index], row[index]) && !(index === shown && isNumericType(columns[index].type)))
    .sort((a, b) => rank(a) - rank(b));
}

const LABEL_WORDS =
  /^(\w*(?<!pa|b)id|no|nr|num|number|code|key|ref|reference|year|yr|fy|period|month|date|zip|postcode|phone|sku|ean|upc|isbn|invoice|order|account|acct|customer|voucher|centre|center)$/;
const FOREIGN_LABEL_WORDS = /^(\w*(konto|nummer|nr)|kostenstelle|beleg|jahr|monat|plz|compte|cuenta|conto|rekening)$/;

const AMOUNT_WORDS =
  /^(amount|amt|total|sum|subtotal|balance|price|cost|fee|revenue|sales|profit|margin|net|gross|tax|vat|discount|debit|credit|salary|spend|cents|qty|quantity|units|count|hours|weight|volume)s?$/;
const CURRENCIES = /^(eur|usd|gbp|chf|jpy|cad|aud|in)$/;

export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

/** Whether a column's name says that its whole numbers name things, and count nothing. */
export function namesLabels(name: string): boolean {
  const words = wordsOf(name);
  const last = words.at(-1) ?? "";
  return name.includes("#") || words[0] === "id" || LABEL_WORDS.test(last) || FOREIGN_LABEL_WORDS.test(last);
}

/** Whether a column's name says how much or how many, as amount_eur and sales_per_day do, and cost_centre does not. */
export function namesAmounts(name: string): boolean {
  const words = wordsOf(name).filter((word) => !CURRENCIES.test(word));
  return words.slice(1, -1).includes("per") || (!namesLabels(name) && AMOUNT_WORDS.test(words.at(-1) ?? ""));
}

const PERSON_WORDS = /^(employee|person|patient|student|member|user|contact|first|last|full|given|family)$/;
const PERSONAL_WORDS =
  /^(email|mail|phone|mobile|address|street|iban|ssn|dob|birthday|birthdate|surname|(first|last|full|user)name)$/;

const PEOPLE =
  /^(customer|client|employee|staff|payroll|salar(y|ie)|people|person|patient|student|member|user|contact|donor)s?$/;

/** Whether a column tells people apart, as employee_name, email and customers.name do, and employee_type does not. */
export function namesPeople({ table, column }: { table: string; column: string }): boolean {
  const words = wordsOf(column);
  const whose = words.length > 1 ? words.slice(-2, -1) : wordsOf(table);
  if (words.at(-1) === "name" && whose.some((word) => PEOPLE.test(word))) return true;
  const [last = ""] = words.filter((word) => !/^(name|id|no|number)$/.test(word)).slice(-1);
  return PERSON_WORDS.test(last) || PERSONAL_WORDS.test(last);
}

export function looksLikeYear(value: string): boolean {
  return /^(19|20)\d\d$/.test(value);
}
