<script lang="ts">
  import { untrack } from "svelte";
  import { writeLimitation } from "../../core/commands/limitations.ts";
  import type { TableNode } from "../../model/kinds.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import { focusLastEntry } from "../base/parts/focus.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import Limitations from "../plan/Limitations.svelte";
  import { requests } from "./requests.svelte.ts";

  const { node }: { node: TableNode } = $props();
  const { session } = getLiveSession();
  const selection = getSelection();

  let element: HTMLElement;
  /** From the menu's request until another card is selected. */
  let editable = $state(false);

  function start(): void {
    const { id, limitations = [] } = node;
    if (limitations.at(-1) !== "") void attempt(() => writeLimitation(session, id, limitations.length, ""));
    editable = true;
    void focusLastEntry(element);
  }

  $effect(() => {
    if (selection.id !== node.id) editable = false;
    if (requests.limiting !== node.id) return;
    requests.limiting = undefined;
    untrack(start);
  });
</script>

<div bind:this={element}><Limitations {node} {editable} /></div>
