<script lang="ts">
  import FileUp from "@lucide/svelte/icons/file-up";
  import type { Source } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import { nameListParts } from "../base/parts/wording.ts";
  import { pickNewFile } from "./pick-files.ts";

  const { source }: { source: Source } = $props();
  const live = getLiveSession();
  const names = $derived(source.table.columns.map(({ name }) => name));
  const expected = $derived(nameListParts(names, 8).map(({ text }) => text));
</script>

<div>
  <p>
    It has no file yet, so nothing that reads it can run.
    {#if names.length > 0}It should have {expected.join("")}.{/if}
  </p>
  {#if !live.readOnly}
    <Button
      icon={FileUp}
      aria-label="Choose a file for {source.name}"
      onclick={() => pickNewFile(live.session, source.id, "replace")}
    >
      Choose a file
    </Button>
  {/if}
</div>

<style>
  div {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: var(--space-3);
    padding: 0 var(--space-3) var(--space-2);
  }

  p {
    color: var(--text-muted);
    overflow-wrap: anywhere;
  }
</style>
