<script lang="ts">
  import type { Viewable } from "../../core/viewable.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import ControlledGrid from "./ControlledGrid.svelte";
  import { blankMemory } from "./control.svelte.ts";

  interface Props {
    viewable: Viewable;
    /** Greys the rows, and describes the grid to a screen reader. */
    staleReason?: string;
    /** The grid is as tall as its rows, up to this many. */
    maxRows?: number;
  }

  const { viewable, staleReason, maxRows = 10 }: Props = $props();
  const live = getLiveSession();
  const ownMemory = blankMemory();
  const memory = $derived(viewable.node === undefined ? ownMemory : live.keep(`grid of ${viewable.node}`, blankMemory));
</script>

<!-- Each version gets a grid of its own, so that its rows cannot outlive its header. -->
{#key `${viewable.node} ${viewable.info.version}`}
  <ControlledGrid {viewable} {memory} {staleReason} {maxRows} />
{/key}
