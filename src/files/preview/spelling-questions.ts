import type { Notice, Spelling } from "../../model/recipe.ts";
import { textOf, type Grid } from "../grid/grid.ts";
import type { Planned } from "../plan/plan.ts";
import { cellsOf } from "../table/table.ts";
import type { SpellingWay } from "../typing/column/profile.ts";
import { readMoment } from "../values/moment.ts";
import { readNumber, toDouble } from "../values/number.ts";

/** A value that can be read in several ways, and what each way makes of it. */
export interface SpellingQuestion {
  notice: Notice;
  column: string;
  example: string;
  answers: { spelling: Spelling; reading: string }[];
}

const inWords = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

function answerOf(grid: Grid, cell: number, way: SpellingWay): SpellingQuestion["answers"] {
  if (way === "." || way === ",") {
    const number = readNumber(grid, cell, way);
    if (!number) return [];
    // With no grouping and a lengthened fraction, neither reading can be taken for the other.
    const reading = String(toDouble(number)).replace(/\.\d{3}$/, "$&0");
    return [{ spelling: { decimalMark: way }, reading }];
  }
  const moment = readMoment(grid, cell, way);
  return moment ? [{ spelling: { dateOrder: way }, reading: inWords.format(moment.days * 86_400_000) }] : [];
}

export function spellingQuestionsOf({ decisions }: Planned): SpellingQuestion[] {
  return decisions.flatMap(({ column, parts, notices }) => {
    const notice = notices.find(({ question }) => question);
    const part = parts.find(({ file, profile }) => file === notice?.file && (profile?.surveys.length ?? 0) > 1);
    if (!notice || !part?.profile) return [];
    const { table, profile } = part;
    const [cell] = cellsOf(table, part.column, profile.firstDoubt, profile.firstDoubt + 1);
    const answers = profile.surveys.flatMap(({ way }) => answerOf(table.grid, cell, way));
    return [{ notice, column: column.name, example: textOf(table.grid, cell).trim(), answers }];
  });
}
