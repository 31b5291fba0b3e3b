<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { ColumnPath } from "../../../features/lineage/column-path.ts";
  import type { NodeId } from "../../../model/workspace.ts";
  import type { Role } from "../../../sql/lineage/flow.ts";
  import IconButton from "../../base/parts/IconButton.svelte";
  import ShortList from "../../base/parts/ShortList.svelte";
  import ColumnSummary from "./ColumnSummary.svelte";
  import type { ColumnView } from "./column-view.svelte.ts";
  import { REACHES, someOf } from "./wording.ts";
  import "./path-panel.css";

  const { columns, onselect, onclose }: { columns: ColumnView; onselect(id: NodeId): void; onclose(): void } = $props();

  const FIRST = 20;
  const VERBS: Record<Role, string> = {
    filter: "filters",
    join: "joins",
    group: "groups",
    order: "sorts",
    window: "frames a window in",
  };

  const path = $derived(columns.path.value);
  const steps = $derived(path?.steps.filter(({ reach }) => reach !== "indirect") ?? []);
  const reaches = $derived(
    (["direct", "indirect", "unknown"] as const).filter(
      (reach) => reach === "direct" || path?.links.some((link) => link.reach === reach),
    ),
  );

  function harm({ how, columns: names }: NonNullable<ColumnPath["impact"]>[number]): string {
    if (how === "direct") return names.length > 0 ? `needs it for ${someOf(names)}` : "needs its values";
    if (how === "indirect") return "needs it to decide its rows";
    return how === "mentioned" ? "names it in its SQL" : "may need it: unknown";
  }
</script>

{#snippet node(id: NodeId, name: string)}
  <button type="button" class="node" onclick={() => onselect(id)}>{name}</button>
{/snippet}

<section class="path-panel" aria-label="Column path" aria-busy={columns.path.isPending}>
  <header>
    <p class="title truncate" aria-live="polite">
      {#if path}<strong>{path.chosen.column}</strong> in {path.name}{:else}<strong>
          {columns.chosen?.column}
        </strong>{/if}
    </p>
    <IconButton icon={X} label="Close the column path" onclick={onclose} />
  </header>
  <div class="body">
    {#if columns.path.failure !== undefined}
      <p class="gap" role="alert">Its lineage is unknown. {columns.path.failure}</p>
    {:else if !path}
      <p class="note">Following the column…</p>
    {:else if path.steps.length === 0}
      <p class="note">{path.name} no longer has a column called {path.chosen.column}.</p>
    {:else}
      {#if path.gaps.length > 0}
        <p class="gap">
          <strong>This path may be incomplete.</strong>
          Lineage is unknown in {someOf(path.gaps.map(({ name }) => name))}.
          {path.gaps[0].problem}
        </p>
      {/if}
      {#if path.impact}
        <div role="group" aria-label="What breaks if it goes?">
          <p class="heading">What breaks if it goes?</p>
          <ShortList items={path.impact} first={FIRST}>
            {#snippet row(hit)}{@render node(hit.cell, hit.name)} <span class="muted">{harm(hit)}</span>{/snippet}
          </ShortList>
          {#if path.uses.length > 0}
            <p class="note">
              It {path.impact.length > 0 ? "also reaches" : "is named by"}
              {someOf(path.uses.map(({ label }) => label))}.
            </p>
          {:else if path.impact.length === 0}
            <p class="note">Nothing. No cell uses this column.</p>
          {/if}
        </div>
      {/if}
      <div class="steps" role="group" aria-label="Steps">
        <p class="heading">Steps</p>
        <ShortList items={steps} first={FIRST}>
          {#snippet row(step)}
            <div class="step" data-reach={step.reach}>
              {@render node(step.node, step.name)}
              <strong>{step.column}</strong>
              {#if step.reach === "unknown"}<span class="muted">(may be on the path)</span>{/if}
              <ColumnSummary facts={step} />
            </div>
          {/snippet}
        </ShortList>
      </div>
      {#if path.deciders.length > 0}
        <div role="group" aria-label="Columns that decide the rows">
          <p class="heading">Columns that decide the rows</p>
          <ShortList items={path.deciders} first={FIRST}>
            {#snippet row({ table, column, roles, cell })}
              <span class="muted">{table}.</span><strong>{column}</strong>
              <span class="muted">{roles.map((role) => VERBS[role]).join(" and ")} {cell}</span>
            {/snippet}
          </ShortList>
        </div>
      {/if}
    {/if}
  </div>
  <footer class="key">
    {#each reaches as reach (reach)}
      <span>
        <svg class="reach-line" data-reach={reach} width="22" height="4" aria-hidden="true">
          <path class="line" d="M1 2h20" stroke-dasharray={REACHES[reach].dashes} />
        </svg>
        {REACHES[reach].word}
      </span>
    {/each}
  </footer>
</section>
