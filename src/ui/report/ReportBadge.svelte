<script lang="ts">
  import type { Report } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import StateBadge from "../base/parts/StateBadge.svelte";
  import type { ShownState } from "../base/parts/states.ts";
  import { basisOf, faultyReports, noteReading } from "../base/report-errors.ts";

  const props: { report: Report; state: ShownState } = $props();
  const live = getLiveSession();

  const TYPING_PAUSE_MS = 200;
  const text = $derived(props.report.text);
  const basis = $derived(props.state === "fresh" ? basisOf(live) : undefined);
  const hasErrors = $derived(faultyReports(live).includes(props.report.id));

  async function read(asked: string, on: string, signal: AbortSignal): Promise<void> {
    const { resolveReport } = await import("../../features/report/embeds/resolve.ts");
    const { errors } = await resolveReport(live.snapshot, asked, signal);
    if (!signal.aborted) noteReading(asked, on, errors.length);
  }

  $effect(() => {
    if (basis === undefined) return;
    const [asked, on] = [text, basis];
    const life = new AbortController();
    // Its preview says so when a report cannot be read.
    const pause = setTimeout(() => read(asked, on, life.signal).catch(() => undefined), TYPING_PAUSE_MS);
    return () => {
      clearTimeout(pause);
      life.abort();
    };
  });
</script>

<StateBadge state={props.state === "fresh" && hasErrors ? "faulty" : props.state} />
