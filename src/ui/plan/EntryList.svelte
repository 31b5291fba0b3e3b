<script lang="ts" generics="Entry">
  import Plus from "@lucide/svelte/icons/plus";
  import Undo from "@lucide/svelte/icons/undo-2";
  import X from "@lucide/svelte/icons/x";
  import { untrack, type Snippet } from "svelte";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import { focusLastEntry } from "../base/parts/focus.ts";
  import { removedFrom } from "./removed.svelte.ts";

  interface Props {
    /** "assumption" */
    noun: string;
    entries: readonly Entry[];
    blank: Entry;
    textOf(entry: Entry): string;
    onchange(entries: Entry[]): void;
    /** Takes the entry, its number from 1, and the function that rewrites it. */
    fields: Snippet<[Entry, number, (entry: Entry) => void]>;
  }

  const { noun, entries, blank, textOf, onchange, fields }: Props = $props();
  const live = getLiveSession();
  const removed = untrack(() => removedFrom<Entry>(live, noun));
  let element: HTMLElement;

  function add(): void {
    void attempt(() => onchange([...entries, blank]));
    void focusLastEntry(element);
  }

  function keepFocus(): void {
    element.querySelector<HTMLElement>(".add")?.focus();
  }

  function remove(entry: Entry, at: number): void {
    void attempt(() => {
      onchange(entries.toSpliced(at, 1));
      if (textOf(entry).trim() !== "") removed.entries = [...removed.entries, { entry, at }];
      keepFocus();
    });
  }

  function restore(gone: { entry: Entry; at: number }): void {
    void attempt(() => {
      onchange(entries.toSpliced(gone.at, 0, gone.entry));
      removed.entries = removed.entries.filter((each) => each !== gone);
      keepFocus();
    });
  }
</script>

<div bind:this={element}>
  <ul>
    {#each entries as entry, at (at)}
      <li>
        {@render fields(entry, at + 1, (written) => onchange(entries.with(at, written)))}
        {#if !live.readOnly}
          <Button variant="quiet" icon={X} aria-label="Remove {noun} {at + 1}" onclick={() => remove(entry, at)} />
        {/if}
      </li>
    {/each}
    {#each live.readOnly ? [] : removed.entries as gone (gone)}
      <li class="removed">
        <span class="truncate">Removed: <s>{textOf(gone.entry)}</s></span>
        <Button variant="quiet" icon={Undo} aria-label="Put back {textOf(gone.entry)}" onclick={() => restore(gone)}>
          Put back
        </Button>
      </li>
    {/each}
  </ul>
  {#if !live.readOnly}
    <Button class="add" variant="quiet" icon={Plus} onclick={add}>Add {noun}</Button>
  {:else if entries.length === 0}
    <p>None.</p>
  {/if}
</div>

<style>
  ul {
    list-style: none;
  }

  li {
    display: flex;
    align-items: start;
    gap: var(--space-1);
    margin-bottom: var(--space-1);
  }

  .removed {
    align-items: center;
    padding-left: var(--space-2);
  }

  .removed,
  p {
    color: var(--text-faint);
  }

  p {
    padding-top: 5px;
  }
</style>
