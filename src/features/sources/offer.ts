import type { Choice, Question } from "../../model/question.ts";
import type { Notice } from "../../model/recipe.ts";

/** The other reading that a notice offers: it has a settled question of its own kind and column, with two choices. */
export function offerOf(
  { questions }: { questions: readonly Question[] },
  { code, column }: Notice,
): { question: Question; choice: Choice } | undefined {
  const question = questions.find((each) => each.id.startsWith(`${code}:`) && each.column === column);
  const [choice, ...others] = question?.choices.filter(({ value }) => value !== question.answer) ?? [];
  return question?.answer !== undefined && choice && others.length === 0 ? { question, choice } : undefined;
}
