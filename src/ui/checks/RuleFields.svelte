<script lang="ts">
  import { onMount } from "svelte";
  import { presentValues } from "../../features/checks/edit-checks.ts";
  import { isDerived, isTableNode, tableOf, type TableNode } from "../../model/kinds.ts";
  import { messageOf } from "../../model/refusal.ts";
  import { isNumericType } from "../../model/table.ts";
  import { counted, listSome } from "../../model/wording.ts";
  import { findNode, type NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import { linesOf, valuesOf, type CheckDraft } from "./draft.ts";

  let { node, draft = $bindable() }: { node: TableNode; draft: CheckDraft } = $props();
  const live = getLiveSession();
  const tables = $derived(live.workspace.nodes.filter(isTableNode));
  const values = $derived(valuesOf(draft.values));
  let problem = $state("");

  function namesIn(id: NodeId): string[] {
    const table = findNode(live.workspace, id);
    const columns = (table && tableOf(table, live.analysis.outcomes)?.columns) ?? [];
    return columns.filter(({ type }) => draft.kind !== "totals-agree" || isNumericType(type)).map(({ name }) => name);
  }

  /** A chosen column that has gone stays on the list, so that opening the form changes nothing. */
  function choicesIn(id: NodeId, chosen: string[]): string[] {
    return [...new Set([...namesIn(id), ...chosen])].filter((name) => name !== "");
  }

  function chooseTable(id: NodeId): void {
    draft.node = id;
    draft.otherColumn = id !== node.id && namesIn(id).includes(draft.column) ? draft.column : "";
  }

  async function fill(): Promise<void> {
    const before = draft.values;
    try {
      const values = await presentValues(live.snapshot, node.id, draft.column);
      if (draft.values === before) draft.values = linesOf(values);
      problem = "";
    } catch (error) {
      problem = messageOf(error);
    }
  }

  onMount(() => {
    if (draft.kind === "accepted-values" && draft.values === "") void fill();
  });
</script>

{#snippet options(id: NodeId, chosen: string)}
  {#each choicesIn(id, [chosen]) as name (name)}<option value={name}>{name}</option>{/each}
{/snippet}

{#if !tableOf(node, live.analysis.outcomes) && !["row-count", "file-age", "query"].includes(draft.kind)}
  <p>{node.name} has no columns to choose from until it has run.</p>
{/if}

{#if draft.kind === "unique"}
  <fieldset class="columns">
    <legend>Columns that tell rows apart</legend>
    {#each choicesIn(node.id, draft.columns) as name (name)}
      <label><input type="checkbox" value={name} bind:group={draft.columns} /> {name}</label>
    {/each}
  </fieldset>
{:else if draft.kind === "row-count"}
  <div class="pair">
    <label>Fewest rows <input inputmode="numeric" autocomplete="off" bind:value={draft.min} /></label>
    <label>Most rows <input inputmode="numeric" autocomplete="off" bind:value={draft.max} /></label>
  </div>
{:else if draft.kind === "file-age"}
  <label>Days <input inputmode="numeric" autocomplete="off" bind:value={draft.days} /></label>
  <p>
    Counted from when the newest file of {isDerived(node) ? "each source above" : "this source"} was last saved, or else from
    its import.
  </p>
{:else if draft.kind === "query"}
  <label>
    What must be true <input autocomplete="off" placeholder="No amount is negative" bind:value={draft.title} />
  </label>
  <label>
    Query for the rows that break it <textarea rows="6" bind:value={draft.sql}></textarea>
  </label>
{:else}
  <label>Column <select bind:value={draft.column}>{@render options(node.id, draft.column)}</select></label>
{/if}

{#if draft.kind === "accepted-values"}
  <label>Values, one a line or with commas between <textarea rows="6" bind:value={draft.values}></textarea></label>
  {#if draft.values.includes(",")}
    <p>
      {counted(values.length, "value")}: {listSome(values.map((value) => `“${value}”`))}. Put a value that holds a comma
      in double quotes.
    </p>
  {/if}
  <div><Button onclick={fill}>Use the values that it has now</Button></div>
  {#if problem}<p role="status">{problem}</p>{/if}
{:else if draft.kind === "relationship" || draft.kind === "totals-agree"}
  <div class="pair">
    <label>
      Other table
      <select bind:value={() => draft.node, chooseTable}>
        {#each tables as { id, name } (id)}<option value={id}>{name}</option>{/each}
      </select>
    </label>
    <label>
      Its column
      <select bind:value={draft.otherColumn}>{@render options(draft.node, draft.otherColumn)}</select>
    </label>
  </div>
  {#if draft.kind === "totals-agree"}
    <label>
      Difference to allow
      <input inputmode="decimal" autocomplete="off" placeholder="None" bind:value={draft.tolerance} />
    </label>
  {/if}
{/if}
