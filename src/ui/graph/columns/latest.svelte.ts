import { messageOf } from "../../../model/refusal.ts";
import type { LiveSession } from "../../base/live.svelte.ts";

type Job<Value> = (signal: AbortSignal) => Promise<Value>;

const TYPING_PAUSE_MS = 150;

/** The answer to a question about the workspace, asked again after each edit. An overtaken answer is dropped. */
export class Latest<Value> {
  value = $state.raw<Value>();
  failure = $state<string>();
  isPending = $state(false);

  /** `ask` reads what the question depends on, and gives no job while there is nothing to ask. */
  constructor(live: LiveSession, ask: () => Job<Value> | undefined) {
    let asked: unknown;
    $effect(() => {
      const job = ask();
      this.isPending = job !== undefined;
      if (!job) {
        this.value = this.failure = asked = undefined;
        return;
      }
      const pause = asked && asked !== live.analysis ? TYPING_PAUSE_MS : 0;
      asked = live.analysis;
      const controller = new AbortController();
      const settle = (value?: Value, failure?: string): void => {
        if (!controller.signal.aborted) [this.value, this.failure, this.isPending] = [value, failure, false];
      };
      const timer = setTimeout(() => {
        job(controller.signal).then(settle, (error: unknown) => settle(undefined, messageOf(error)));
      }, pause);
      return () => (clearTimeout(timer), controller.abort());
    });
  }
}
