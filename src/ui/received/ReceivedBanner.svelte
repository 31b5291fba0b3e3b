<script lang="ts">
  import Inbox from "@lucide/svelte/icons/inbox";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import { dismissDifferences, rerunHere } from "../../core/run/rerun-here.ts";
  import { referencesOf } from "../../model/graph/references.ts";
  import { differing, markOf } from "../../model/received.ts";
  import { counted } from "../../model/wording.ts";
  import type { Node } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt, messages } from "../base/messages.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import Button from "../base/parts/Button.svelte";

  const TOPIC = "rerun-here";
  const live = getLiveSession();

  const marked = $derived(live.workspace.nodes.filter((node) => markOf(node, live.analysis.outcomes)).length);
  const differed = $derived(differing(live.workspace.nodes, live.analysis.outcomes));

  function explained(node: Node): string {
    if (node.kind !== "cell") return node.name;
    const { isRandom, readsClock } = referencesOf(node);
    return `${node.name}${isRandom ? " (it uses randomness)" : readsClock ? " (it reads the clock)" : ""}`;
  }

  async function rerun(): Promise<void> {
    const summary = await rerunHere(live.session);
    const failures = summary.failed.map(({ name, message }) => `${name}: ${message}`);
    if (failures.length > 0) messages.report("Not everything could be rerun here.", failures, TOPIC);
    else if (!summary.cancelled && summary.differed.length === 0) {
      messages.report("Rerun here from the original files. No difference from the sender's rows was found.", [], TOPIC);
    }
  }
</script>

{#if marked > 0 || differed.length > 0}
  <section aria-label="Received results">
    {#if marked > 0}
      <div>
        <Inbox size={16} />
        <p>
          <strong>{counted(marked, "table")} here {marked === 1 ? "rests" : "rest"} on the sender's data.</strong>
          <em>Verify</em> compares them with the original files and changes nothing. <em>Rerun here</em> replaces them with
          results from those files.
        </p>
        <Button onclick={() => overlays.open("verify")}>Verify</Button>
        <Button disabled={live.readOnly || live.task !== null} onclick={() => attempt(rerun, TOPIC)}>Rerun here</Button>
      </div>
    {/if}
    {#if differed.length > 0}
      <div class="differed" role="status">
        <TriangleAlert size={16} />
        <p><strong>Other rows here than the sender's:</strong> {differed.map(explained).join(", ")}.</p>
        <Button disabled={live.readOnly} onclick={() => attempt(() => dismissDifferences(live.session))}>Noted</Button>
      </div>
    {/if}
  </section>
{/if}

<style>
  section {
    flex: none;
    margin-bottom: var(--banner-gap, 10px);
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
  }

  div {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    padding: var(--space-2) var(--space-3);
    background: var(--accent-soft);
    color: var(--accent);
  }

  .differed {
    background: var(--stale-soft);
    color: var(--stale);
  }

  p {
    flex: 1;
    min-width: 0;
    color: var(--text);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  em {
    font-style: normal;
    font-weight: 500;
  }
</style>
