<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Trash from "@lucide/svelte/icons/trash";
  import type { Note } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Menu from "../base/parts/Menu.svelte";
  import MenuItem from "../base/parts/MenuItem.svelte";
  import { offerUndo } from "../base/undo.ts";
  import Grip from "./Grip.svelte";
  import Inserter from "./Inserter.svelte";
  import Markdown from "./Markdown.svelte";
  import PlacingItems from "./PlacingItems.svelte";
  import { requests } from "./requests.svelte.ts";
  import type { ViewportWatcher } from "./viewport.ts";

  const { note, viewport, ondrag }: { note: Note; viewport: ViewportWatcher; ondrag(): void } = $props();
  const live = getLiveSession();

  let element: HTMLElement;
  let seen = $state(false);
  const { id, text } = $derived(note);
  const writing = $derived(requests.writing === id && !live.readOnly);

  function write(value: string): void {
    void attempt(() => live.session.edit({ kind: "write-note", note: id, text: value }));
  }

  function toggle(): void {
    seen = true;
    requests.writing = writing ? undefined : id;
  }

  function onkeydown({ key, isComposing, ctrlKey, metaKey, shiftKey }: KeyboardEvent): void {
    // Both together run all that is stale.
    const ends = key === "Escape" || (key === "Enter" && (ctrlKey || metaKey) !== shiftKey);
    if (!ends || isComposing) return;
    toggle();
    // After this key's own work, or Enter would press the button.
    setTimeout(() => element.querySelector("button")?.focus());
  }

  function startWriting(field: HTMLElement): () => void {
    field.focus();
    // On a click and not on blur, since the cards below move when the field goes.
    const leave = ({ target }: MouseEvent): void => {
      if (!element.contains(target as Node) && !element.contains(document.activeElement)) toggle();
    };
    addEventListener("click", leave, true);
    return () => removeEventListener("click", leave, true);
  }

  function remove(): void {
    const item = element.closest("li");
    const neighbour = item?.nextElementSibling ?? item?.previousElementSibling;
    void attempt(() => {
      live.session.edit({ kind: "remove", node: id });
      offerUndo(live.session, "Deleted the note.");
      neighbour?.querySelector<HTMLElement>("[draggable]")?.focus({ preventScroll: true });
    });
  }
</script>

{#if seen}<Inserter before={id} />{/if}
<div
  bind:this={element}
  role="note"
  class={["note", { writing }]}
  ondblclick={() => writing || toggle()}
  {@attach viewport.watch((near) => (seen ||= near))}
>
  <div class="tools">
    {#if seen || writing}<Grip card={note} {ondrag} />{/if}
  </div>
  <div class="text">
    {#if writing}
      <textarea
        aria-label="Text of the note"
        placeholder="Say what the next step does, and why."
        rows={Math.max(2, text.split("\n").length)}
        bind:value={() => text, write}
        {onkeydown}
        {@attach startWriting}></textarea>
      <p class="hint">
        Markdown: <code># Heading</code> <code>**bold**</code> <code>- list</code> <kbd>Esc</kbd> to finish
      </p>
    {:else if text.trim() === ""}
      <p class="empty">An empty note. Double-click to write.</p>
    {:else if seen}
      <Markdown {text} />
    {:else}
      <p class="unseen">{text}</p>
    {/if}
  </div>
  <div class="tools">
    {#if (seen || writing) && !live.readOnly}
      <Button
        variant="quiet"
        icon={writing ? Check : Pencil}
        aria-label={writing ? "Finish the note" : "Edit the note"}
        title={writing ? "Finish" : "Edit"}
        onclick={toggle}
      />
      <Menu>
        {#snippet trigger(props)}
          <Button variant="quiet" icon={Ellipsis} aria-label="More for the note" {...props} />
        {/snippet}
        <PlacingItems card={note} />
        <hr />
        <MenuItem icon={Trash} label="Delete" danger onselect={remove} />
      </Menu>
    {/if}
  </div>
</div>

<style>
  .note {
    display: grid;
    grid-template-columns: 24px minmax(0, 1fr) 58px;
    align-items: start;
    gap: 6px;
    padding: 5px 6px;
    border: 1px solid transparent;
    border-radius: var(--radius-large);
  }

  .note:is(:hover, :focus-within) {
    border-color: var(--border);
  }

  .note.writing {
    border-color: var(--accent);
    background: var(--surface);
    box-shadow: 0 0 0 3px var(--accent-soft);
  }

  .tools {
    display: flex;
    gap: 2px;
  }

  @media (hover: hover) {
    .note:not(:hover, :focus-within, .writing, :has(:global([aria-expanded="true"]))) .tools {
      opacity: 0;
    }
  }

  .text {
    padding: 3px 0;
  }

  textarea {
    display: block;
    width: 100%;
    min-height: 44px;
    padding: 0;
    border: 0;
    outline: none;
    background: none;
    color: inherit;
    font: 14px / 1.55 var(--font-sans);
    resize: none;
    field-sizing: content;
  }

  .hint,
  .empty,
  ::placeholder {
    color: var(--text-faint);
  }

  .hint {
    margin-top: var(--space-2);
    font-size: var(--text-sm);
  }

  code {
    margin: 0 var(--space-1);
  }

  .unseen {
    white-space: pre-line;
  }
</style>
