<script lang="ts" generics="T extends string | number">
  import { choiceLabel, type SettingChoice } from "./choices.ts";

  interface Props {
    label: string;
    choices: readonly SettingChoice<T>[];
    value: T | undefined;
    /** The words for making no choice. Without them, one must be made. */
    automatic?: string;
    onchoose(value: T | undefined): void;
  }

  const { label, choices, value, automatic, onchoose }: Props = $props();
  // A saved recipe may hold a value that is not on offer.
  const values = $derived([...new Set([...choices.map(([each]) => each), ...(value === undefined ? [] : [value])])]);
</script>

<select
  class={["import-field", { automatic: value === undefined }]}
  aria-label={label}
  value={value === undefined ? -1 : values.indexOf(value)}
  onchange={({ currentTarget }) => onchoose(values[Number(currentTarget.value)])}
>
  {#if automatic}<option value={-1}>{automatic}</option>{/if}
  {#each values as each, index (each)}<option value={index}>{choiceLabel(choices, each)}</option>{/each}
</select>

<style>
  .automatic {
    color: var(--text-muted);
  }
</style>
