import { openQuestions, type Choice, type Question } from "./question.ts";
import type { Notice } from "./recipe.ts";

/** What Whence is sure of, and most exports have month after month. */
const ROUTINE = new Set([
  "encoding-named",
  "day-serials",
  "debit-credit",
  "kept-as-text",
  "missing-values",
  "nested-values",
  "short-years",
  "spelling-changed",
  "spelling-inferred",
  "utc-times",
  "title-left-out",
  "total-left-out",
  "note-left-out",
  "repeated-header-left-out",
  "outside-range-left-out",
  "unnamed-columns",
  "header-of-periods",
  "chosen-left-out",
  "range-extended",
  "repeated-left-out",
  "type-widened",
  "column-mapped",
  "sheet-followed",
  "sheet-stacked",
]);

/** A routine notice is part of the account of a file. It puts no mark on its source, and no count on a report. */
export function isRoutine({ code }: Notice): boolean {
  return ROUTINE.has(code);
}

/** The other reading that a notice offers: it has a settled question of its own kind and column, with two choices. */
export function offerOf(
  { questions }: { questions: readonly Question[] },
  { code, column }: Notice,
): { question: Question; choice: Choice } | undefined {
  const question = questions.find((each) => each.id.startsWith(`${code}:`) && each.column === column);
  const [choice, ...others] = question?.choices.filter(({ value }) => value !== question.answer) ?? [];
  return question?.answer !== undefined && choice && others.length === 0 ? { question, choice } : undefined;
}

/** Whether an open question begins with the fact that the notice begins with. */
export function isAsked(source: { questions: readonly Question[] }, { file, message }: Notice): boolean {
  const [fact] = message.split(/(?<=\.) (?=\p{Lu})/u);
  return openQuestions(source).some((question) => question.file === file && question.message.startsWith(fact));
}

/** The first of the notices that say the same, and the files of them all. */
export interface NoticeGroup {
  notice: Notice;
  files: string[];
}

export function groupNotices(notices: readonly Notice[]): NoticeGroup[] {
  const groups = new Map<string, NoticeGroup>();
  for (const notice of notices) {
    const key = JSON.stringify([notice.code, notice.column, notice.message]);
    const group = groups.get(key) ?? { notice, files: [] };
    if (notice.file) group.files.push(notice.file);
    groups.set(key, group);
  }
  return [...groups.values()];
}
