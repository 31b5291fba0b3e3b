<script lang="ts" generics="Given extends object">
  import { untrack, type Component } from "svelte";
  import { messageOf } from "../../../model/refusal.ts";
  import Button from "./Button.svelte";

  const { load, props }: { load(): Promise<{ default: Component<Given> }>; props?: Given } = $props();
  const loading = untrack(() => load());
</script>

{#await loading then { default: Loaded }}
  <Loaded {...props as Given} />
{:catch error}
  <!-- A browser may remember that an import failed, so only a reload is sure to try again. -->
  <p role="alert">{messageOf(error)} <Button onclick={() => location.reload()}>Reload</Button></p>
{/await}

<style>
  p {
    padding: var(--space-3);
  }
</style>
