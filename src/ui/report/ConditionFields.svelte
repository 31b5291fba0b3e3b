<script lang="ts">
  import Funnel from "@lucide/svelte/icons/funnel";
  import X from "@lucide/svelte/icons/x";
  import { isVariable } from "../../model/kinds.ts";
  import type { EmbedCondition } from "../../model/report/embed.ts";
  import type { Column } from "../../model/table.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import NameSelect from "./NameSelect.svelte";

  interface Props {
    columns: readonly Column[];
    where: readonly EmbedCondition[];
    onchange(where: EmbedCondition[]): void;
  }

  const { columns, where, onchange }: Props = $props();
  const live = getLiveSession();
  const parameters = $derived(live.workspace.nodes.filter(isVariable).map(({ name }) => name));

  function testOf(condition: EmbedCondition): string {
    return "parameter" in condition ? "parameter" : condition.value === null ? "null" : "value";
  }

  function withTest({ column }: EmbedCondition, test: string): EmbedCondition {
    return test === "parameter" ? { column, parameter: parameters[0] } : { column, value: test === "null" ? null : "" };
  }
</script>

{#each where as condition, place (place)}
  {const set = (next: EmbedCondition): void => onchange(where.with(place, next))}
  <div class="line" role="group" aria-label="Condition {place + 1}">
    <span class="caption">{place === 0 ? "Where" : "and"}</span>
    <NameSelect
      label="Column"
      names={columns.map(({ name }) => name)}
      name={condition.column}
      onchoose={(column) => set({ ...condition, column })}
    />
    <select
      class="control"
      aria-label="Test"
      value={testOf(condition)}
      onchange={({ currentTarget }) => set(withTest(condition, currentTarget.value))}
    >
      <option value="value">is</option>
      <option value="null">has no value</option>
      <option value="parameter" disabled={parameters.length === 0}>is the parameter</option>
    </select>
    {#if "parameter" in condition}
      <NameSelect
        label="Parameter"
        names={parameters}
        name={condition.parameter}
        onchoose={(parameter) => set({ column: condition.column, parameter })}
      />
    {:else if condition.value !== null}
      <input
        class="control"
        aria-label="Value"
        value={condition.value}
        oninput={({ currentTarget }) => set({ column: condition.column, value: currentTarget.value })}
      />
    {/if}
    <Button
      variant="quiet"
      icon={X}
      aria-label="Remove condition"
      onclick={() => onchange(where.toSpliced(place, 1))}
    />
  </div>
{/each}
<div class="line">
  <Button variant="quiet" icon={Funnel} onclick={() => onchange([...where, { column: columns[0].name, value: "" }])}>
    Add condition
  </Button>
</div>
