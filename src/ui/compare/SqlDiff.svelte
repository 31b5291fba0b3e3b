<script lang="ts">
  import { diffText } from "../../features/compare/changes/text-diff.ts";

  const { before, after, label = "Changes to the SQL" }: { before: string; after: string; label?: string } = $props();

  const CONTEXT = 3;
  const SIGNS = { same: "", removed: "−", added: "+" };

  const lines = $derived(diffText(before, after));
  const isNear = $derived(
    lines.map((_, i) => lines.slice(Math.max(0, i - CONTEXT), i + CONTEXT + 1).some(({ kind }) => kind !== "same")),
  );
  let showsAll = $state(false);
  const folds = $derived(!showsAll && isNear.filter((near) => !near).length > 2 * CONTEXT && isNear.includes(true));
</script>

<div class="diff" role="group" aria-label={label}>
  {#each lines as { kind, parts, ...numbers }, i (i)}
    {#if !folds || isNear[i]}
      <div class={["line", kind]}>
        <span class="number" aria-hidden="true">{numbers.before}</span>
        <span class="number" aria-hidden="true">{numbers.after}</span>
        <span class="sign" aria-hidden="true">{SIGNS[kind]}</span>
        {#if kind !== "same"}<span class="visually-hidden">{kind}:</span>{/if}
        <code>
          {#each parts as { text, changed }, at (at)}{#if changed}<mark>{text}</mark>{:else}{text}{/if}{/each}
        </code>
      </div>
    {:else if i === 0 || isNear[i - 1]}
      <button type="button" onclick={() => (showsAll = true)}>Show the unchanged lines</button>
    {/if}
  {/each}
</div>

<style>
  .diff {
    position: relative;
    padding: var(--space-1) 0;
    font: var(--text-sm) / 1.55 var(--font-mono);
  }

  .line {
    display: grid;
    grid-template-columns: 34px 34px 24px minmax(0, 1fr);
    padding-right: var(--space-3);
  }

  .number,
  .sign,
  .visually-hidden {
    user-select: none;
  }

  .number {
    color: var(--text-muted);
    text-align: right;
  }

  .sign {
    color: var(--tone);
    font-weight: 600;
    text-align: center;
  }

  code {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .removed {
    --tone: var(--failed);
    background: var(--failed-soft);
  }

  .added {
    --tone: var(--fresh);
    background: var(--fresh-soft);
  }

  mark {
    border-radius: 2px;
    background: color-mix(in srgb, var(--tone) 22%, transparent);
    color: inherit;
    font-weight: 700;
  }

  button {
    width: 100%;
    padding: 2px 0 2px 92px;
    background: var(--surface-sunken);
    color: var(--accent);
    font-family: var(--font-sans);
    text-align: left;
    outline-offset: -2px;
  }
</style>
