<script lang="ts">
  import type { Snippet } from "svelte";
  import { isolateRuns } from "../../../model/bidi.ts";
  import type { Icon } from "./icon.ts";

  interface Props {
    icon: Icon;
    title: string;
    spins?: boolean;
    children?: Snippet;
    action?: Snippet;
  }

  const { icon: Leading, title, spins = false, children, action }: Props = $props();
</script>

<div class="notice">
  <Leading size={22} class={spins ? "spin" : ""} />
  <div role="status">
    <h3>{isolateRuns(title)}</h3>
    {#if children}<p>{@render children()}</p>{/if}
  </div>
  {@render action?.()}
</div>

<style>
  .notice {
    display: grid;
    justify-items: center;
    gap: var(--space-3);
    max-width: 460px;
    margin: var(--space-6) auto var(--space-3);
    color: var(--text-muted);
    text-align: center;
    overflow-wrap: anywhere;
  }

  h3 {
    margin-bottom: var(--space-1);
    color: var(--text);
    font-size: var(--text-lg);
  }
</style>
