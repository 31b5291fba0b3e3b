<script lang="ts">
  import { getNode, type NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import NodeLinks from "../base/parts/NodeLinks.svelte";

  const { id }: { id: NodeId } = $props();
  const live = getLiveSession();
  const { graph, workspace } = $derived(live.analysis);
  const names = $derived((graph.inputs.get(id) ?? []).map((input) => getNode(workspace, input).name));
</script>

{#if names.length > 0}Made from <NodeLinks {names} />.{:else}It shows no figures yet.{/if}
