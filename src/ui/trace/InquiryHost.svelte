<script lang="ts">
  import { onDestroy } from "svelte";
  import { versionOf } from "../../model/outcomes.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import InquiryFrame from "./InquiryFrame.svelte";
  import { inquiry } from "./request.svelte.ts";

  const live = getLiveSession();
  onDestroy(inquiry.close);

  const versions = $derived(live.workspace.nodes.map((node) => versionOf(node, live.analysis.outcomes)).join());
  $effect(() => {
    void versions;
    inquiry.forgetEarlier();
  });
</script>

{#snippet unloaded()}
  <InquiryFrame title="Not loaded"><p role="alert">This panel could not be loaded. Reload the page.</p></InquiryFrame>
{/snippet}

{#each inquiry.shown ? [inquiry.shown] : [] as request (request)}
  {#if request.kind === "trace"}
    {#await import("./TracePanel.svelte") then { default: TracePanel }}
      <TracePanel node={request.node} row={request.row} column={request.column} />
    {:catch}
      {@render unloaded()}
    {/await}
  {:else if request.kind === "explain"}
    {#await import("../explain/ExplainPanel.svelte") then { default: ExplainPanel }}
      <ExplainPanel node={request.node} row={request.row} column={request.column} />
    {:catch}
      {@render unloaded()}
    {/await}
  {:else if request.kind === "follow"}
    {#await import("../follow/FollowPanel.svelte") then { default: FollowPanel }}
      <FollowPanel node={request.node} row={request.row} />
    {:catch}
      {@render unloaded()}
    {/await}
  {:else if request.kind === "account"}
    {#await import("../follow/AccountPanel.svelte") then { default: AccountPanel }}
      <AccountPanel node={request.node} />
    {:catch}
      {@render unloaded()}
    {/await}
  {/if}
{/each}
