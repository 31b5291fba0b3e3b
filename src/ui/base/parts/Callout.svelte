<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Icon } from "./icon.ts";

  interface Props {
    /** The name of a state's colour tokens. */
    tone: string;
    icon: Icon;
    role?: "alert" | "status";
    /** For one that stands alone, and not along the edge of a card. */
    rounded?: boolean;
    children: Snippet;
  }

  const { tone, icon: Leading, role, rounded, children }: Props = $props();
</script>

<div class={["callout", { rounded }]} {role} style:color="var(--{tone})" style:background="var(--{tone}-soft)">
  <Leading size={14} />
  <div>{@render children()}</div>
</div>

<style>
  .callout {
    display: flex;
    gap: var(--space-2);
    padding: 6px var(--space-3);
    font-size: var(--text-sm);
    line-height: 18px;
  }

  .rounded {
    border-radius: var(--radius);
  }

  .callout > :global(svg) {
    margin-top: 2px;
  }

  .callout > div {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }
</style>
