<script lang="ts">
  import { untrack } from "svelte";
  import { typeLabel } from "../../model/type-words.ts";
  import { TYPES } from "../import/choices.ts";

  let { type = $bindable(), label }: { type: string; label?: string } = $props();
  // An imported column can have a type that is not among the usual ones.
  const first = untrack(() => type);
  const types = TYPES.some(([each]) => each === first) ? TYPES : [[first, `As it is: ${typeLabel(first)}`], ...TYPES];
</script>

<select bind:value={type} aria-label={label}>
  {#each types as [value, words] (value)}<option {value}>{words}</option>{/each}
</select>
