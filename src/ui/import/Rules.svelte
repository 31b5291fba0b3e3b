<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { withRow } from "../../features/sources/settings/choices.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import { rulesOf } from "../../model/reshaping.ts";
  import Button from "../base/parts/Button.svelte";
  import type { ImportDraft } from "./draft.svelte.ts";

  const { draft, file }: { draft: ImportDraft; file: number } = $props();

  const rules = $derived([
    ...(draft.settings.files[file].chosenRows ?? []).map(({ row, keep }) => ({
      text: `${keep ? "Keep" : "Leave out"} row ${row}, in this file only`,
      remove: (): void => draft.change((settings) => withRow(settings, file, row, undefined)),
    })),
    ...rulesOf(draft.settings.overrides).map(({ text, without }) => ({
      text,
      remove: (): void => draft.override(without),
    })),
  ]);
</script>

{#if rules.length > 0}
  <section class="import-section" aria-label="Rules">
    <h3>Rules</h3>
    {#each rules as { text, remove }, index (index)}
      <p>
        {isolateRuns(text)}
        <Button variant="quiet" icon={X} aria-label="Remove: {text}" onclick={remove} />
      </p>
    {/each}
  </section>
{/if}

<style>
  p {
    --control-height: 22px;

    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: var(--space-1);
  }
</style>
