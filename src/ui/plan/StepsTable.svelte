<script lang="ts">
  import { planSteps } from "../../features/plan/plan.ts";
  import { isDerived } from "../../model/kinds.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import NodeLinks from "../base/parts/NodeLinks.svelte";
  import Checkpoints from "./Checkpoints.svelte";
  import GrainField from "./GrainField.svelte";
  import Limitations from "./Limitations.svelte";

  const live = getLiveSession();
  const steps = $derived(planSteps(live.analysis));
</script>

<div class="frame">
  {#if steps.length === 0}
    <p class="nothing">Each source and cell that you add to the notebook becomes a step here.</p>
  {:else}
    <table aria-label="Steps">
      <thead>
        <tr>
          <th scope="col" style:width="48px">Step</th>
          <th scope="col" style:width="19%">Input</th>
          <th scope="col" style:width="18%">Output</th>
          <th scope="col">Grain</th>
          <th scope="col" style:width="23%">Checkpoints</th>
          <th scope="col" style:width="21%">Limitations</th>
        </tr>
      </thead>
      <tbody>
        {#each steps as { output, inputs }, place (output.id)}
          <tr>
            <td class="text text-faint">{place + 1}</td>
            <td class="text">
              {#if !isDerived(output)}{inputs.join(", ")}
              {:else if inputs.length > 0}<NodeLinks names={inputs} most={Infinity} />
              {:else}<span class="text-faint">None</span>{/if}
            </td>
            <th scope="row" class="text"><NodeLinks names={[output.name]} /></th>
            <td class={{ text: live.readOnly }}><GrainField node={output} /></td>
            <td><Checkpoints node={output} /></td>
            <td class={{ text: live.readOnly }}><Limitations node={output} editable ownOnly /></td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
</div>

<style>
  .frame {
    --limitations-padding: 0;

    overflow-x: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--surface);
  }

  table {
    width: 100%;
    min-width: 860px;
    border-spacing: 0;
    table-layout: fixed;
  }

  th,
  td {
    padding: 6px 0 6px var(--space-3);
    font-weight: inherit;
    text-align: left;
    vertical-align: top;
    overflow-wrap: anywhere;
  }

  tr > :last-child {
    padding-right: var(--space-2);
  }

  thead th {
    padding-block: var(--space-2);
    background: var(--surface-sunken);
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 550;
  }

  tbody tr > * {
    border-top: 1px solid var(--border);
  }

  tbody th {
    font-weight: 600;
  }

  /* Level with the words on the buttons beside it. */
  .text {
    padding-block: 11px;
  }
</style>
