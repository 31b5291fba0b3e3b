<script lang="ts">
  import type { Plan } from "../../model/plan.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import EntryList from "./EntryList.svelte";
  import TextField from "./TextField.svelte";

  const live = getLiveSession();
  const plan = $derived(live.workspace.plan);

  function write(changes: Partial<Plan>): void {
    live.session.edit({ kind: "set-plan", plan: changes });
  }
</script>

{#snippet sentences(list: "assumptions" | "limitations", noun: string, placeholder: string)}
  <EntryList
    {noun}
    entries={plan[list]}
    blank=""
    textOf={(text) => text}
    onchange={(entries) => write({ [list]: entries })}
  >
    {#snippet fields(value, number, onwrite)}
      <TextField
        label="{noun.replace(/^./, (first) => first.toUpperCase())} {number}"
        {placeholder}
        {value}
        {onwrite}
      />
    {/snippet}
  </EntryList>
{/snippet}

<div class="written surface">
  <h3>Question</h3>
  <TextField
    label="Question"
    placeholder="What does this analysis answer, and for whom?"
    value={plan.question}
    onwrite={(question) => write({ question })}
  />

  <h3>Scope</h3>
  <TextField
    label="Scope"
    placeholder="Which period and which records are in, and which are out?"
    value={plan.scope}
    onwrite={(scope) => write({ scope })}
  />

  <h3>Metric definitions</h3>
  <EntryList
    noun="definition"
    entries={plan.definitions}
    blank={{ metric: "", meaning: "" }}
    textOf={({ metric, meaning }) => [metric, meaning].filter(Boolean).join(": ")}
    onchange={(definitions) => write({ definitions })}
  >
    {#snippet fields({ metric, meaning }, number, rewrite)}
      <div class="metric">
        <TextField
          label="Metric {number}"
          placeholder="Metric"
          value={metric}
          onwrite={(metric) => rewrite({ metric, meaning })}
        />
      </div>
      <TextField
        label="Meaning of metric {number}"
        placeholder="What it counts, and what it leaves out"
        value={meaning}
        onwrite={(meaning) => rewrite({ metric, meaning })}
      />
    {/snippet}
  </EntryList>

  <h3>Assumptions</h3>
  {@render sentences("assumptions", "assumption", "What is taken as true without a check?")}

  <h3>Known limitations</h3>
  {@render sentences("limitations", "limitation", "What can these figures not tell?")}
</div>

<style>
  .written {
    display: grid;
    grid-template-columns: 150px minmax(0, 1fr);
    align-items: start;
    gap: var(--space-3) var(--space-4);
    padding: var(--space-4);
  }

  h3 {
    padding-top: 5px;
  }

  .metric {
    flex: 0 0 25%;
    min-width: 0;
    font-weight: 550;
  }

  @media (width < 640px) {
    .written {
      grid-template-columns: minmax(0, 1fr);
      gap: var(--space-2);
    }
  }
</style>
