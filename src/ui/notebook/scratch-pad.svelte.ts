import type { Session } from "../../core/session/session.ts";
import {
  replaceScratch,
  runScratch,
  scratchSql,
  writeScratch,
  type ScratchResult,
} from "../../features/scratch/scratch.ts";
import { messageOf, Refusal } from "../../model/refusal.ts";
import { counted } from "../../model/wording.ts";
import type { LiveSession } from "../base/live.svelte.ts";
import { attempt, messages } from "../base/messages.svelte.ts";

/** The scratch query's text and its one result. */
export class ScratchPad {
  result = $state.raw<ScratchResult>();
  failure = $state<string>();
  readonly #live: LiveSession;
  readonly #session: Session;
  #underWay = $state.raw<AbortController>();

  constructor(live: LiveSession) {
    this.#live = live;
    this.#session = live.session;
  }

  get sql(): string {
    return scratchSql(this.#live);
  }

  get running(): boolean {
    return this.#underWay !== undefined;
  }

  readonly write = (sql: string): void => {
    void attempt(() => writeScratch(this.#session, sql));
  };

  recall(sql: string): void {
    void attempt(() => replaceScratch(this.#session, sql));
  }

  readonly run = async (): Promise<void> => {
    if (this.sql.trim() === "") return;
    this.cancel();
    const { signal } = (this.#underWay = new AbortController());
    try {
      const result = await runScratch(this.#session, this.sql, signal);
      if (signal.aborted) return await result.free();
      this.#show(result);
      messages.spoken = `The scratch query gave ${counted(result.viewable.info.rowCount, "row")}.`;
    } catch (error) {
      const isCancelled = signal.aborted || (error instanceof Refusal && error.code === "cancelled");
      if (!isCancelled) this.#show(undefined, messageOf(error));
    } finally {
      if (!signal.aborted) this.#underWay = undefined;
    }
  };

  readonly cancel = (): void => {
    this.#underWay?.abort();
    this.#underWay = undefined;
  };

  readonly clear = (): void => {
    this.cancel();
    this.#show(undefined);
  };

  #show(result: ScratchResult | undefined, failure?: string): void {
    void this.result?.free();
    this.result = result;
    this.failure = failure;
  }
}
