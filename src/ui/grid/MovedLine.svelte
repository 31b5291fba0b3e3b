<script lang="ts">
  import { isolateRuns } from "../../model/bidi.ts";
  import { hashOf } from "../base/address.ts";
  import { movedWords, sinceWords } from "./moved-words.ts";
  import type { Tracked } from "./moves.svelte.ts";

  /** `isNamed` where the line does not stand under the node's own grid. */
  const { baseline, moves, isNamed = false }: Tracked & { isNamed?: boolean } = $props();
  const { name } = $derived(baseline.node);
  const since = $derived(sinceWords(baseline.run));

  // One button, so that it keeps the focus from asking to hiding.
  const { words, action } = $derived.by((): { words: string; action?: [label: string, act: () => void] } => {
    const { search, isAsked, isHidden } = moves;
    switch (search.state) {
      case "looking":
        return {
          words: `Looking for what moved ${since}…`,
          action: isAsked ? ["Stop", () => moves.cancel()] : undefined,
        };
      case "offered":
        return { words: `This has changed ${since}.`, action: ["Mark what moved", () => moves.ask()] };
      case "failed":
        return {
          words: `What moved ${since} is not known. ${search.message}`,
          action: ["Look again", () => moves.ask()],
        };
      case "found": {
        const toggle = (): void => void (moves.isHidden = !isHidden);
        const label = isHidden ? "Show marks" : "Hide marks";
        return {
          words: movedWords(search.moved, since),
          action: search.moved.marks?.size ? [label, toggle] : undefined,
        };
      }
    }
  });
  const key = $derived(moves.search.state === "found" ? moves.search.moved.key.columns : undefined);
</script>

<div class={["fine-print", "moved-line", { marking: moves.marks?.size }]} role="group" aria-label="Changes in {name}">
  <p title={key?.length ? `Rows are matched by ${key.join(", ")}.` : undefined}>
    {#if isNamed}<strong>{isolateRuns(name)}:</strong>{/if}
    {isolateRuns(words)}
  </p>
  {#if action}<button type="button" onclick={action[1]}>{action[0]}</button>{/if}
  <a href={hashOf({ page: "compare", name })}>Compare</a>
</div>

<style>
  .moved-line {
    display: flex;
    align-items: baseline;
    gap: var(--space-3);
    padding: 0 var(--space-3);
    line-height: 24px;
  }

  p {
    flex: 1;
    min-width: 0;
    padding-block: 3px;
    line-height: 18px;
    overflow-wrap: anywhere;
  }

  /* The corner that a moved value has, as its legend. */
  .marking p::before {
    content: "";
    display: inline-block;
    margin-right: 6px;
    border: 4px solid;
    border-color: var(--running) transparent transparent var(--running);
  }

  a,
  button {
    flex: none;
    padding: 0;
    color: var(--accent);
    font-weight: 500;
    line-height: inherit;
    text-decoration: none;

    &:hover {
      text-decoration: underline;
    }
  }
</style>
