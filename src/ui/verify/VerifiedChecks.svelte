<script lang="ts">
  import { STATE_WORDS } from "../../features/verify/as-text.ts";
  import type { Verified } from "../../features/verify/finding.ts";
  import { LOOKS } from "./looks.ts";

  const { result }: { result: Verified } = $props();
</script>

<ul aria-label="Checks of {result.name}">
  {#each result.checks as check (check.id)}
    {const look = $derived(LOOKS[check.state])}
    <li>
      <span role="img" aria-label={STATE_WORDS[check.state]} style:color="var(--{look.tone})">
        <look.icon size={12} />
      </span>
      <p><span class="rule">Check: {check.description}.</span> {check.reason}</p>
    </li>
  {/each}
</ul>

<style>
  ul {
    margin: var(--space-1) 0 0;
    list-style: none;
  }

  li {
    display: flex;
    align-items: baseline;
    gap: 6px;
    color: var(--text-muted);
    overflow-wrap: anywhere;
  }

  [role="img"] {
    translate: 0 1px;
  }

  .rule {
    color: var(--text);
  }
</style>
