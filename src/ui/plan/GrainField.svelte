<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Minus from "@lucide/svelte/icons/minus";
  import X from "@lucide/svelte/icons/x";
  import { DropdownMenu } from "bits-ui";
  import { describeGrain } from "../../features/plan/plan.ts";
  import { tableOf, type TableNode } from "../../model/kinds.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Menu from "../base/parts/Menu.svelte";
  import MenuItem from "../base/parts/MenuItem.svelte";
  import { declareGrain } from "./declare-grain.ts";

  const { node }: { node: TableNode } = $props();
  const live = getLiveSession();

  const chosen = $derived(node.grain ?? []);
  const columns = $derived(tableOf(node, live.analysis.outcomes)?.columns.map(({ name }) => name));
  // A column that has gone stays on the list, so that it can be unticked.
  const offered = $derived([...new Set([...(columns ?? []), ...chosen])]);
  const words = $derived(node.grain ? describeGrain(node.grain) : "Not stated");

  function setGrain(grain: string[] | undefined): void {
    declareGrain(live.session, node.id, grain);
  }

  function tick(column: string, isTicked: boolean): void {
    const grain = offered.filter((name) => (name === column ? isTicked : chosen.includes(name)));
    setGrain(grain.length > 0 ? grain : undefined);
  }
</script>

{#if live.readOnly}
  <span class={{ unset: !node.grain }}>{words}</span>
{:else}
  <Menu align="start">
    {#snippet trigger(props)}
      <button type="button" aria-label="Grain of {node.name}: {words}" {...props} class={{ unset: !node.grain }}>
        {words}<ChevronDown size={13} />
      </button>
    {/snippet}
    <DropdownMenu.Group>
      <DropdownMenu.GroupHeading>
        {columns ? "One row per" : "Run it first, to pick from its columns"}
      </DropdownMenu.GroupHeading>
      {#each offered as column (column)}
        <DropdownMenu.CheckboxItem
          closeOnSelect={false}
          textValue={column}
          bind:checked={() => chosen.includes(column), (isTicked) => tick(column, isTicked)}
        >
          <Check size={14} color="var(--accent)" opacity={chosen.includes(column) ? 1 : 0} />
          <span class="truncate">{column}{columns?.includes(column) === false ? " (gone)" : ""}</span>
        </DropdownMenu.CheckboxItem>
      {/each}
    </DropdownMenu.Group>
    <hr />
    <MenuItem icon={Minus} label="A single row" onselect={() => setGrain([])} />
    <MenuItem icon={X} label="Not stated" disabled={!node.grain} onselect={() => setGrain(undefined)} />
  </Menu>
{/if}

<style>
  button {
    display: inline-flex;
    align-items: center;
    gap: var(--space-1);
    min-height: var(--control-height);
    margin-left: -6px;
    padding: 2px 6px;
    border-radius: var(--radius);
    text-align: left;
    overflow-wrap: anywhere;
  }

  button:is(:hover, [aria-expanded="true"]) {
    background: var(--surface-hover);
  }

  .unset {
    color: var(--text-faint);
  }
</style>
