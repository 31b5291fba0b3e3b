import type { Advice } from "../../features/sources/next-way.ts";
import type { MissingColumns } from "../../features/sources/readers-check.ts";
import { Refusal } from "../../model/refusal.ts";
import type { NodeId } from "../../model/workspace.ts";

export interface Destination {
  /** `only` is the SHA-256 of the one file to replace. */
  way: "replace" | "append" | "add" | { only: string };
  sources: NodeId[];
}

export interface Way {
  value: string;
  label: string;
  effect?: string;
}

interface Choosing {
  title: string;
  description: string;
  /** The words on the button. */
  action: string;
  ways: Way[];
  preselected?: string;
}

export type Question =
  | ({ kind: "choice"; answer(value: string): void } & Choosing)
  | {
      kind: "destination";
      file: File;
      sources: NodeId[];
      isAimed: boolean;
      advice: Advice;
      answer(destination: Destination): void;
    }
  | {
      kind: "mapping";
      file: File;
      refusal: MissingColumns;
      answer(mappings: [column: string, header: string][]): void;
    };

/** What imports are waiting to hear from the person. The first is on show. */
class Questions {
  #waiting = $state.raw<{ question: Question; cancel(): void }[]>([]);

  get current(): Question | undefined {
    return this.#waiting[0]?.question;
  }

  /** Rejects as cancelled where the question is closed with no answer. */
  ask<Answer>(pose: (answer: (value: Answer) => void) => Question): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const cancel = (): void => reject(new Refusal("cancelled", "It was cancelled."));
      this.#waiting = [...this.#waiting, { question: pose(resolve), cancel }];
    });
  }

  choose(choosing: Choosing): Promise<string> {
    return this.ask((answer) => ({ kind: "choice", ...choosing, answer }));
  }

  /** Without a question, closes them all. */
  close(question?: Question): void {
    const closed = this.#waiting.filter((each) => !question || each.question === question);
    this.#waiting = this.#waiting.filter((each) => !closed.includes(each));
    for (const { cancel } of closed) cancel();
  }
}

export const questions = new Questions();
