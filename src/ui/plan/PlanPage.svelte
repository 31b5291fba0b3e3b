<script lang="ts">
  import { focusHeading } from "../base/parts/focus.ts";
  import StepsTable from "./StepsTable.svelte";
  import WrittenPlan from "./WrittenPlan.svelte";
  import "../base/parts/pages.css";
</script>

<section class="sheet" aria-label="Plan">
  <div class="column">
    <header>
      <h2 tabindex="-1" {@attach focusHeading}>Plan</h2>
      <p class="text-faint">What the next owner needs to know. It goes out with every report.</p>
    </header>
    <WrittenPlan />
    <header class="steps">
      <h3>Steps</h3>
      <p class="text-faint">
        Inputs and outputs come from the lineage. A step's limitation shows on everything below it.
      </p>
    </header>
    <StepsTable />
  </div>
</section>

<style>
  .column {
    max-width: 1240px;
    margin: auto;
    padding: 20px var(--space-5) var(--space-6);
  }

  header {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 var(--space-3);
    margin-bottom: var(--space-4);
  }

  .steps {
    margin: var(--space-5) 0 var(--space-3);
  }

  h3 {
    font-size: var(--text-lg);
  }
</style>
