<script lang="ts">
  import Info from "@lucide/svelte/icons/info";
  import { isTableNode, tableOf } from "../../model/kinds.ts";
  import { findNode, type NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Callout from "../base/parts/Callout.svelte";
  import { declareGrain } from "../plan/declare-grain.ts";

  /** Null stands for whole rows. */
  const { id, key }: { id: NodeId; key: string[] | null } = $props();
  const live = getLiveSession();

  const node = $derived(findNode(live.workspace, id));
  const table = $derived(isTableNode(node) ? node : undefined);
  const columns = $derived((table && tableOf(table, live.analysis.outcomes)?.columns) ?? []);
  const isGrain = $derived(key?.length === table?.grain?.length && key?.every((name) => table?.grain?.includes(name)));
  const fits = $derived(key?.every((name) => columns.some((column) => column.name === name)));
</script>

{#if !isGrain}
  <Callout tone="accent" icon={Info}>
    Your choice holds for this comparison only. Explanations and marks go by the grain, or else a detected key.
    {#if key && fits && !live.readOnly}
      <Button onclick={() => declareGrain(live.session, id, key)}>Make it the grain</Button>
    {/if}
  </Callout>
{/if}
