import * as v from "valibot";
import { Sha256Schema } from "./table.ts";

/** By a question's id, the value of the choice that was taken. */
export const AnswersSchema = v.record(v.string(), v.string());
export type Answers = v.InferOutput<typeof AnswersSchema>;

const ChoiceSchema = v.object({
  value: v.string(),
  /** What its button says: "Leave it out". */
  label: v.string(),
  /** What it makes of the table: "amount adds up to 1,033.54". */
  effect: v.optional(v.string()),
});
export type Choice = v.InferOutput<typeof ChoiceSchema>;

/** A doubt about a source's files that could change a figure. Until it is answered, the source is blocked. */
export const QuestionSchema = v.object({
  /** The kind of doubt, then a colon and what it is about: "total:closing balance". */
  id: v.pipe(v.string(), v.includes(":")),
  message: v.string(),
  /** Until there is an answer, the table is read by the first. */
  choices: v.pipe(v.array(ChoiceSchema), v.minLength(1)),
  answer: v.optional(v.string()),
  /** The answer holds for this file alone. Any other is the recipe's, and a rule for later files. */
  onlyFor: v.optional(Sha256Schema),
  file: v.optional(v.string()),
  column: v.optional(v.string()),
  /** The first file row that it concerns. */
  row: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
});
export type Question = v.InferOutput<typeof QuestionSchema>;

export function openQuestions({ questions }: { questions: readonly Question[] }): Question[] {
  return questions.filter(({ answer }) => answer === undefined);
}

/** Tells a question from all others of its source. */
export function questionKey({ id, onlyFor }: Question): string {
  return onlyFor === undefined ? id : `${id}@${onlyFor.slice(0, 12)}`;
}

export function choiceText({ label, effect }: Choice): string {
  return effect === undefined ? label : `${label} (${effect})`;
}

interface Answerable {
  files: { sha256: string; answers?: Answers }[];
  recipe: { answers?: Answers };
}

/** Puts the answer where it belongs: with its file, or in the recipe. */
export function withAnswer<T extends Answerable>(reading: T, { id, onlyFor }: Question, value: string): T {
  const answered = <Holder extends { answers?: Answers }>(holder: Holder): Holder => ({
    ...holder,
    answers: { ...holder.answers, [id]: value },
  });
  if (onlyFor === undefined) return { ...reading, recipe: answered(reading.recipe) };
  return { ...reading, files: reading.files.map((file) => (file.sha256 === onlyFor ? answered(file) : file)) };
}
