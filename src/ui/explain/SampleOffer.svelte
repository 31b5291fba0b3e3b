<script lang="ts">
  import FileDiff from "@lucide/svelte/icons/file-diff";
  import { HEADLINE, MONTHLY, ordersToRestate } from "../../features/sample/offer.ts";
  import { findByName, type NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import { hasParts, openQuestion, QUESTIONS } from "../grid/questions.ts";

  const live = getLiveSession();
  const orders = $derived(ordersToRestate(live.workspace));
  const headline = $derived(findByName(live.workspace, HEADLINE));
  const monthly = $derived(findByName(live.workspace, MONTHLY));
  const february = $derived(monthly && { node: monthly.id, row: 1, column: 2 });
  let stage = $state<"offered" | "loading" | "loaded">("offered");
  const isLoaded = $derived(stage === "loaded" && !orders);
  /** Without a run of the first file, there would be nothing to compare with. */
  const isBusy = $derived(stage === "loading" || live.task?.kind === "run");

  async function restate(id: NodeId): Promise<void> {
    stage = "loading";
    const outcome = await attempt(async () => {
      const { restateSample } = await import("../../features/sample/sample.ts");
      await restateSample(live.session, id);
    });
    stage = outcome === "done" ? "loaded" : "offered";
  }

  // One button for both steps, so that it keeps the focus.
  function go(): void {
    if (isBusy) return;
    if (orders) void restate(orders.id);
    else if (headline) overlays.open("explain", { node: headline.id, row: 0, column: 0 });
  }
</script>

{#if headline && !live.readOnly && (orders || stage !== "offered")}
  {#if february && orders && hasParts(live, february.node, february.column)}
    <section aria-label="The sample's question">
      <p><strong>Revenue differs by month.</strong> The rows can tell why.</p>
      <Button icon={QUESTIONS.difference.icon} onclick={() => openQuestion(live, "against", february)}>
        Why did February fall?
      </Button>
    </section>
  {/if}
  <section aria-label="The sample's restated file">
    <p aria-live="polite">
      {#if isLoaded}
        <strong>The figures have moved.</strong> The menu of any value asks “Why did this change?”
      {:else}
        <strong>The orders have been restated.</strong> Load the new file, and see why revenue changed.
      {/if}
    </p>
    <Button variant="primary" icon={isLoaded ? QUESTIONS.explain.icon : FileDiff} aria-disabled={isBusy} onclick={go}>
      {isLoaded ? "Why did revenue change?" : "Load the restated orders"}
    </Button>
  </section>
{/if}

<style>
  section {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-2) var(--space-3);
    margin: 6px 0 var(--space-2);
    padding: var(--space-2) var(--space-2) var(--space-2) var(--space-3);
    border-radius: var(--radius-large);
    background: var(--accent-soft);
  }

  p {
    flex: 1 1 240px;
  }
</style>
