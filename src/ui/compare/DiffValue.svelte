<script lang="ts">
  import type { Value } from "../../model/table.ts";
  import { groupDigits } from "../grid/numbers.ts";

  const { value, isGrouped }: { value: Value; isGrouped: boolean } = $props();
</script>

<!-- Quotes show the spaces at either end, which may be all that was edited. -->
{#if value === null}<i>NULL</i>{:else if /^$|^\s|\s$/.test(value)}“<bdi>{value}</bdi>”{:else}<bdi>
    {isGrouped ? groupDigits(value) : value}
  </bdi>{/if}

<style>
  i {
    font-size: var(--text-xs);
  }
</style>
