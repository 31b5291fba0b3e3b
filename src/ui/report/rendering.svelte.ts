import { resolveReport } from "../../features/report/embeds/resolve.ts";
import { renderReport, type RenderOptions } from "../../features/report/render/render.ts";
import type { ResolvedReport } from "../../features/report/resolved.ts";
import { messageOf } from "../../model/refusal.ts";
import type { LiveSession } from "../base/live.svelte.ts";
import { basisOf, noteReading } from "../base/report-errors.ts";

/** Markup, with the text and the rows that it was made from. */
export interface Drawn {
  text: string;
  resolved: ResolvedReport | undefined;
  html: string;
}

const TYPING_PAUSE_MS = 100;
/** A busy engine holds the figures up for this long, and then the prose shows without them. */
const PATIENCE_MS = 400;

/** A text as a report, made again when it or the data changes. An overtaken answer is dropped. */
export class Rendering {
  drawn = $state.raw<Drawn>();
  failure = $state<string>();
  isPending = $state(true);

  constructor(live: LiveSession, ask: () => { text: string } & RenderOptions) {
    const { text, topHeading, chartWidth } = $derived(ask());
    const basis = $derived(basisOf(live));
    let last: { basis: string; resolved: ResolvedReport } | undefined;

    $effect(() => {
      const asked = { text, basis, options: { topHeading, chartWidth } };
      const controller = new AbortController();
      const { signal } = controller;
      let isAnswered = false;
      let partial: ResolvedReport | undefined;
      let isOverdue = false;

      const draw = async (resolved: ResolvedReport | undefined, isAnswer: boolean): Promise<void> => {
        const html = await renderReport(asked.text, resolved, asked.options);
        if (signal.aborted || isAnswered) return;
        isAnswered = isAnswer;
        [this.drawn, this.failure, this.isPending] = [{ text: asked.text, resolved, html }, undefined, !isAnswer];
      };
      const fail = (error: unknown): void => {
        if (!signal.aborted) [this.drawn, this.failure, this.isPending] = [undefined, messageOf(error), false];
      };
      const onpartial = (resolved: ResolvedReport): void => {
        partial = resolved;
        if (isOverdue) standIn().catch(fail);
      };
      const answer = async (): Promise<void> => {
        const resolved = await resolveReport(live.snapshot, asked.text, signal, { onpartial });
        if (signal.aborted) return;
        clearTimeout(patience);
        last = { basis: asked.basis, resolved };
        noteReading(asked.text, asked.basis, resolved.errors.length);
        await draw(resolved, true);
      };
      // Figures that were read from other data must not stand in for the answer.
      const standIn = (): Promise<void> => {
        isOverdue = true;
        return draw(partial ?? (last?.basis === asked.basis ? last.resolved : undefined), false);
      };

      this.isPending = true;
      const pause = setTimeout(() => answer().catch(fail), last ? TYPING_PAUSE_MS : 0);
      const patience = setTimeout(() => standIn().catch(fail), PATIENCE_MS);
      return () => {
        controller.abort();
        clearTimeout(pause);
        clearTimeout(patience);
      };
    });
  }
}
