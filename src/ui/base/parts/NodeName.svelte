<script lang="ts">
  import { tick } from "svelte";
  import type { Node } from "../../../model/workspace.ts";
  import { draftField } from "../drafts.ts";
  import { getLiveSession } from "../live.svelte.ts";
  import { attempt, messages } from "../messages.svelte.ts";

  let { node, renaming = $bindable() }: { node: Node; renaming: boolean } = $props();
  const live = getLiveSession();
  let button = $state<HTMLElement>();

  function rename(input: HTMLInputElement): ReturnType<typeof attempt> {
    return attempt(() => live.session.edit({ kind: "rename", node: node.id, name: input.value.trim() }), "rename");
  }

  /** A name that is refused stays in the field, to be corrected. */
  async function onkeydown(event: KeyboardEvent & { currentTarget: HTMLInputElement }): Promise<void> {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    if (event.key === "Enter" && (await rename(event.currentTarget)) !== "done") return;
    messages.withdraw("rename");
    renaming = false;
    await tick();
    button?.focus();
  }

  async function onblur({ currentTarget }: { currentTarget: HTMLInputElement }): Promise<void> {
    // Removing the field blurs it too, in the middle of Svelte's update.
    await tick();
    if (!renaming || !currentTarget.isConnected) return;
    renaming = false;
    await rename(currentTarget);
  }

  function takeFocus(input: HTMLInputElement): void {
    input.focus();
    input.select();
  }
</script>

<h3>
  {#if renaming}
    <input
      aria-label="New name"
      value={node.name}
      spellcheck="false"
      {onkeydown}
      {onblur}
      {@attach takeFocus}
      {@attach draftField(live.session, `the name of ${node.name}`, node.name)}
    />
  {:else}
    <button
      bind:this={button}
      type="button"
      class="truncate"
      title="Rename"
      disabled={live.readOnly}
      onclick={() => (renaming = true)}
    >
      {node.name}
    </button>
  {/if}
</h3>

<style>
  h3 {
    display: flex;
    min-width: 0;
    margin-right: var(--space-1);
    font: 600 var(--text-md) var(--font-mono);
    font-variant-ligatures: none;
  }

  button,
  input {
    min-width: 24px;
    height: 26px;
    padding: 0 var(--space-1);
    border: 0;
    border-radius: var(--radius-small);
    outline-offset: -1px;
    background: none;
  }

  button:disabled {
    cursor: default;
  }

  input {
    width: 32ch;
  }

  button:hover:enabled {
    background: var(--surface-hover);
    cursor: text;
  }
</style>
