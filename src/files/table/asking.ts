import { questionKey, type Answers, type Question } from "../../model/question.ts";

/** A question as its finder puts it. */
export type Doubt<Value extends string> = Pick<Question, "id" | "message" | "column" | "row"> & {
  /** The likeliest comes first. */
  choices: { value: Value; label: string }[];
  /** "file": next month's file is asked again, as it must be where it is cut short too. */
  holds: "recipe" | "file";
  /** The choice that a table stored in format 1 was read by. It stays so until the question is answered. */
  formerly: Value;
  /** These files leave too little doubt to block on: the first choice counts as the answer until one is given. */
  presumed?: boolean;
};

/** Gives the person's answer, or else the first choice to go on with. The open question then blocks the source. */
export type Ask = <Value extends string>(doubt: Doubt<Value>) => Value;

/** The questions that one planning of a source raises. Files that share a doubt raise it once. */
export class Asking {
  readonly #questions = new Map<string, Question>();
  readonly #answers: Answers | undefined;

  constructor(recipe: { answers?: Answers }) {
    this.#answers = recipe.answers;
  }

  get questions(): Question[] {
    return [...this.#questions.values()];
  }

  about(file: { name: string; sha256: string; answers?: Answers; recorded?: true }): Ask {
    return ({ holds, formerly, presumed, ...put }) => {
      const isFormer = ({ value }: { value: string }): number => Number(file.recorded && value === formerly) || 0;
      const doubt = { ...put, choices: put.choices.toSorted((a, b) => isFormer(b) - isFormer(a)) };
      const given = (holds === "file" ? file.answers : this.#answers)?.[doubt.id];
      const answer =
        doubt.choices.find(({ value }) => value === given)?.value ?? (presumed ? doubt.choices[0].value : undefined);
      const question = {
        ...doubt,
        file: file.name,
        ...(holds === "file" && { onlyFor: file.sha256 }),
        ...(answer && { answer }),
      };
      if (!this.#questions.has(questionKey(question))) this.#questions.set(questionKey(question), question);
      return answer ?? doubt.choices[0].value;
    };
  }
}
