import { resolveReport } from "../../features/report/embeds/resolve.ts";
import { renderSections, type RenderOptions } from "../../features/report/render/render.ts";
import type { ResolvedReport } from "../../features/report/resolved.ts";
import { answerTo, type Answer } from "../base/answer.svelte.ts";
import type { LiveSession } from "../base/live.svelte.ts";
import { noteReading, reportInputsKey } from "../base/report-errors.ts";

/** Markup, with the text and the rows that it was made from. */
export interface Drawn {
  text: string;
  resolved: ResolvedReport | undefined;
  sections: string[];
}

const TYPING_PAUSE_MS = 100;
/** A busy engine holds the figures up for this long, and then the prose shows without them. */
const PATIENCE_MS = 400;

/** A text as a report, made again when it or the data changes. */
export function renderingOf(
  live: LiveSession,
  given: () => { text: string; allowedRuns: number } & RenderOptions,
): Answer<Drawn> {
  const { text, allowedRuns, topHeading, chartWidth } = $derived(given());
  const basis = $derived(reportInputsKey(live));
  let last: { basis: string; resolved: ResolvedReport } | undefined;
  const delayMs = (): number => (last ? TYPING_PAUSE_MS : 0);

  return answerTo(
    () => ({ text, basis, allowedRuns, options: { topHeading, chartWidth } }),
    async ({ text, basis, options }, signal, meanwhile: (drawn: Drawn) => void) => {
      const draw = async (resolved?: ResolvedReport): Promise<Drawn> => ({
        text,
        resolved,
        sections: await renderSections(text, resolved, { ...options, signal }),
      });
      // Figures that were read from other data must not stand in for the answer.
      let known = last?.basis === basis ? last.resolved : undefined;
      let isOverdue = false;
      const standIn = (): void => {
        isOverdue = true;
        // The answer is drawn the same way, and says why if that fails.
        if (!signal.aborted) draw(known).then(meanwhile, () => undefined);
      };
      const onpartial = (resolved: ResolvedReport): void => {
        known = resolved;
        if (isOverdue) standIn();
      };
      const patience = setTimeout(standIn, PATIENCE_MS - delayMs());
      const resolved = await resolveReport(live.snapshot, text, signal, { onpartial }).finally(() =>
        clearTimeout(patience),
      );
      signal.throwIfAborted();
      last = { basis, resolved };
      noteReading(text, basis, resolved.errors.length);
      return draw(resolved);
    },
    { delayMs, keepsLast: true },
  );
}
