<script lang="ts">
  import type { Store } from "../../core/store.ts";
  import Button from "../base/parts/Button.svelte";
  import { describeUpdate, type UpdateState } from "./state.ts";

  interface Props {
    update: Pick<Store<UpdateState>, "subscribe">;
    onaccept(): void;
    onpostpone(): void;
  }

  const { update, onaccept, onpostpone }: Props = $props();
</script>

{#if $update.step !== "none"}
  <aside class="flex-row" aria-label="Update">
    <p role="status">{describeUpdate($update)}</p>
    {#if $update.step !== "installed"}<Button variant="quiet" onclick={onpostpone}>Later</Button>{/if}
    {#if $update.step === "offered"}<Button variant="primary" onclick={onaccept}>Update</Button>{/if}
  </aside>
{/if}

<style>
  aside {
    position: fixed;
    bottom: var(--space-4);
    left: var(--space-4);
    z-index: var(--layer-overlay);
    max-width: min(520px, 100vw - var(--space-6));
    padding: var(--space-3) var(--space-3) var(--space-3) var(--space-4);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-large);
    background: var(--surface-raised);
    box-shadow: var(--shadow-large);
    overflow-wrap: anywhere;
  }
</style>
