<script lang="ts">
  import Flag from "@lucide/svelte/icons/flag";
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { removeLimitation, writeLimitation } from "../../core/commands/limitations.ts";
  import { limitationsOf } from "../../features/plan/plan.ts";
  import { isTableNode } from "../../model/kinds.ts";
  import type { Node } from "../../model/workspace.ts";
  import { hashOf } from "../base/address.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import { focusLastEntry } from "../base/parts/focus.ts";
  import { nodeAddress } from "../base/route.svelte.ts";
  import { offerUndo } from "../base/undo.ts";
  import TextField from "./TextField.svelte";

  interface Props {
    node: Node;
    editable?: boolean;
    /** Leaves out those from above, where these are on the same page already. */
    ownOnly?: boolean;
  }

  const { node, editable = false, ownOnly = false }: Props = $props();
  const live = getLiveSession();
  let element = $state<HTMLElement>();

  const isEditing = $derived(editable && !live.readOnly && isTableNode(node));
  const fields = $derived(isEditing && isTableNode(node) ? (node.limitations ?? []) : []);
  const stated = $derived(
    limitationsOf(live.analysis, node.id).filter(({ origin }) => (origin.id === node.id ? !isEditing : !ownOnly)),
  );

  function add(): void {
    void attempt(() => writeLimitation(live.session, node.id, fields.length, ""));
    void focusLastEntry(element);
  }

  function remove(at: number): void {
    void attempt(() => {
      removeLimitation(live.session, node.id, at);
      offerUndo(live.session, `Removed a limitation of ${node.name}.`);
      element?.querySelector<HTMLElement>(".add")?.focus();
    });
  }
</script>

{#if isEditing || stated.length > 0}
  <div class="limitations" bind:this={element}>
    {#if stated.length + fields.length > 0}
      <ul aria-label="Limitations of {node.name}">
        {#each stated as { text, origin }, place (place)}
          <li>
            <Flag size={12} />
            <p>
              {text}
              {#if origin.id !== node.id}
                <span class="text-faint">from <a href={hashOf(nodeAddress(live, origin.name))}>{origin.name}</a></span>
              {/if}
            </p>
          </li>
        {/each}
        {#each fields as value, at (at)}
          <li>
            <TextField
              label="Limitation {at + 1} of {node.name}"
              placeholder="What should a reader know?"
              {value}
              onwrite={(text) => writeLimitation(live.session, node.id, at, text)}
            />
            <Button
              variant="quiet"
              icon={X}
              aria-label="Remove limitation {at + 1} of {node.name}"
              onclick={() => remove(at)}
            />
          </li>
        {/each}
      </ul>
    {/if}
    {#if isEditing}
      <Button class="add" variant="quiet" icon={Plus} aria-label="Add a limitation to {node.name}" onclick={add}>
        Add a limitation
      </Button>
    {/if}
  </div>
{/if}

<style>
  .limitations {
    padding: var(--limitations-padding, 6px var(--space-3));
    font-size: var(--text-sm);
  }

  .limitations :global(.add) {
    padding: 0 6px;
    font-weight: 400;
  }

  ul {
    display: grid;
    gap: var(--space-1);
    list-style: none;
  }

  li {
    display: flex;
    align-items: start;
    gap: 6px;
    min-width: 0;
  }

  li > :global(svg) {
    margin-top: 3px;
    color: var(--stale);
  }

  p {
    min-width: 0;
    overflow-wrap: anywhere;
  }

  a {
    color: var(--accent);
  }
</style>
