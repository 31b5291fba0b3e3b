<script lang="ts">
  import type { RadioChoice } from "../overlay-kinds.ts";

  let {
    choices,
    label,
    chosen = $bindable(),
  }: { choices: RadioChoice[]; label: string; chosen: string | undefined } = $props();
</script>

<div class="choices" role="radiogroup" aria-label={label}>
  {#each choices as choice (choice.value)}
    <label>
      <input type="radio" name="way" required value={choice.value} bind:group={chosen} />
      <span>
        {choice.label}
        {#if choice.effect}<small class="fine-print">{choice.effect}</small>{/if}
      </span>
    </label>
  {/each}
</div>

<style>
  .choices {
    display: grid;
    gap: var(--space-2);
  }

  label {
    display: flex;
    align-items: start;
    gap: var(--space-2);
    font-weight: 500;
    cursor: pointer;
    padding: 10px var(--space-3);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
  }

  label:has(:checked) {
    border-color: var(--accent);
    background: var(--accent-soft);
  }

  input {
    margin: 3px 0 0;
    accent-color: var(--accent);
  }

  small {
    display: block;
    font-weight: 400;
  }
</style>
