<script lang="ts">
  import CircleHelp from "@lucide/svelte/icons/circle-question-mark";
  import { Popover } from "bits-ui";
  import IconButton from "../base/parts/IconButton.svelte";
  import { STATES, type ShownState } from "../base/parts/states.ts";
  import { CHECK_LOOKS } from "./drawing/checks-line.ts";

  const { compact }: { compact: boolean } = $props();

  const MEANINGS: Record<ShownState, string> = {
    fresh: "Its result is up to date",
    stale: "It, or what it shows, needs to run",
    failed: "It has an error",
    blocked: "Something upstream failed, or has no file",
    waiting: "It has no data yet",
    asking: "Its file needs an answer",
    unreadable: "Its file in the folder cannot be read",
    running: "It is running now",
    queued: "It waits for its turn",
  };
  const SIDES = [
    { word: "Upstream", meaning: "What the selection is made from", colour: "--accent", dashes: "none" },
    { word: "Downstream", meaning: "What a fault would reach", colour: "--syntax-keyword", dashes: "5 3" },
  ];
  const SELECTORS = {
    "+name": "It and its upstream",
    "name+": "It and its downstream",
    "2+name+1": "Two steps up, one down",
    "@name": "Its downstream, and all they read",
    "stg_*": "Any name that starts so",
    "a+ b+": "Downstream of either",
    "a+,b+": "Downstream of both",
    '"net sales"': "Exactly this name",
  };
</script>

<Popover.Root>
  <Popover.Trigger>
    {#snippet child({ props })}<IconButton {...props} icon={CircleHelp} label="Legend" />{/snippet}
  </Popover.Trigger>
  <Popover.Portal>
    <Popover.Content class="menu" role="dialog" aria-label="Legend" align="end" sideOffset={4} collisionPadding={8}>
      <dl>
        {#each Object.entries(STATES) as [state, { word, icon: Icon, tone }] (state)}
          <dt style:color="var(--{tone})"><Icon size={13} />{word}</dt>
          <dd class="text-muted">{MEANINGS[state as ShownState]}</dd>
        {/each}
      </dl>
      <hr />
      <h2>Checks</h2>
      <dl>
        {#each CHECK_LOOKS as { icon: Icon, tone, word, meaning } (word)}
          <dt style:color="var(--{tone})"><Icon size={13} />{word}</dt>
          <dd class="text-muted">{meaning}</dd>
        {/each}
      </dl>
      <hr />
      <dl>
        {#each SIDES as { word, meaning, colour, dashes } (word)}
          <dt style:color="var({colour})">
            <svg width="13" height="2" aria-hidden="true">
              <path d="M0 1h13" stroke="currentColor" stroke-width="2" stroke-dasharray={dashes} />
            </svg>
            {word}
          </dt>
          <dd class="text-muted">{meaning}</dd>
        {/each}
      </dl>
      {#if !compact}
        <hr />
        <h2>In the search</h2>
        <dl>
          {#each Object.entries(SELECTORS) as [selector, meaning] (selector)}
            <dt><code>{selector}</code></dt>
            <dd class="text-muted">{meaning}</dd>
          {/each}
        </dl>
      {/if}
    </Popover.Content>
  </Popover.Portal>
</Popover.Root>

<style>
  dl {
    display: grid;
    grid-template-columns: 96px auto;
    gap: var(--space-1) var(--space-2);
    padding: var(--space-2);
    font-size: var(--text-sm);
  }

  dt {
    display: flex;
    align-items: center;
    gap: 6px;
    font-weight: 550;
  }

  h2 {
    padding: var(--space-1) var(--space-2) 0;
    color: var(--text-faint);
    font-size: var(--text-xs);
    font-weight: 550;
  }
</style>
