import type { Session } from "../../core/session/session.ts";
import { restatedId } from "../../files/plan/overlap.ts";
import { fileLabels } from "../../model/file-names.ts";
import { choiceText, questionKey, withAnswer, type Choice, type Question } from "../../model/question.ts";
import type { Notice } from "../../model/recipe.ts";
import { Refusal } from "../../model/refusal.ts";
import type { NodeId } from "../../model/workspace.ts";
import { reread, withOnly } from "./reread.ts";

/** Reads the source again by one of a question's choices, as one edit. The choice is given by its value or its words. */
export function answerQuestion(session: Session, id: NodeId, key: string, wanted: string): Promise<void> {
  return reread(session, id, (source) => {
    const question = source.questions.find((each) => questionKey(each) === key);
    if (!question) throw new Refusal("unknown-question", `${source.name} has no such question, or no longer has it.`);
    const choice = question.choices.find((each) => [each.value, each.label, choiceText(each)].includes(wanted));
    if (!choice) {
      const choices = question.choices.map(({ label }) => `“${label}”`).join(", ");
      throw new Refusal("unknown-choice", `“${wanted}” is not one of the choices, which are ${choices}.`);
    }
    // A file that is replaced leaves the source, and the question goes with it.
    const labels = fileLabels(source.files);
    const others = source.files.filter((_, at) => question.id !== restatedId([labels[at]]));
    if (choice.value === "replace" && others.length < source.files.length) return withOnly(source, others);
    return withAnswer(source, question, choice.value);
  });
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
