<script lang="ts">
  import Funnel from "@lucide/svelte/icons/funnel";
  import Search from "@lucide/svelte/icons/search";
  import type { NodeId } from "../../model/workspace.ts";
  import IconButton from "../base/parts/IconButton.svelte";

  interface Props {
    search: string;
    /** Whether only the matches are drawn. */
    isNarrowed: boolean;
    found: readonly NodeId[];
    onsearch(): void;
    onstep(id: NodeId): void;
  }

  let { search = $bindable(), isNarrowed = $bindable(), found, onsearch, onstep }: Props = $props();
  let current: number | undefined = $state();

  const outcome = $derived.by(() => {
    if (search.trim() === "") return "";
    if (found.length === 0) return "Nothing matches";
    if (current !== undefined && current < found.length) return `${current + 1} of ${found.length}`;
    return found.length === 1 ? "1 match" : `${found.length} matches`;
  });

  function change(text: string): void {
    [search, current] = [text, undefined];
    if (text === "") isNarrowed = false;
    onsearch();
  }

  function step({ key, shiftKey }: KeyboardEvent): void {
    if (key !== "Enter" || found.length === 0) return;
    current = (shiftKey ? (current ?? 0) - 1 + found.length : (current ?? -1) + 1) % found.length;
    const id = found[current];
    if (id !== undefined) onstep(id);
  }

  function toggle(): void {
    isNarrowed = !isNarrowed;
    onsearch();
  }
</script>

<div class="field">
  <Search size={14} />
  <input
    type="text"
    role="searchbox"
    aria-label="Search the graph"
    placeholder="Search the graph"
    autocomplete="off"
    spellcheck="false"
    bind:value={() => search, change}
    onkeydown={step}
  />
  <span class={{ none: found.length === 0 }} aria-live="polite">{outcome}</span>
</div>
{#if found.length > 0}
  <IconButton icon={Funnel} label="Show only the matches" aria-pressed={isNarrowed} onclick={toggle} />
{/if}

<style>
  .field {
    display: flex;
    flex: 0 1 340px;
    align-items: center;
    gap: 6px;
    min-width: 0;
    height: var(--control-height);
    padding: 0 var(--space-2);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
    color: var(--text-faint);
  }

  .field:focus-within {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }

  .field + :global([aria-pressed="true"].button) {
    background: var(--accent);
    color: var(--on-accent);
  }

  input {
    flex: 1;
    min-width: 0;
    padding: 0;
    border: 0;
    outline: none;
    background: none;
    color: var(--text);
    text-overflow: ellipsis;
  }

  input::placeholder {
    color: var(--text-faint);
  }

  span {
    font-size: var(--text-sm);
    white-space: nowrap;
  }

  .none {
    color: var(--failed);
  }
</style>
