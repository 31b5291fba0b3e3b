<script lang="ts">
  import { describeCheck } from "../../model/checks/describe.ts";
  import { allChecks } from "../../model/checks/list.ts";
  import { readsOf } from "../../model/checks/reads.ts";
  import { downstream } from "../../model/graph/graph.ts";
  import { counted } from "../../model/wording.ts";
  import { findNode, getNode } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import type { OverlayProps } from "../base/overlay-kinds.ts";
  import Dialog from "../base/parts/Dialog.svelte";
  import { countedKinds } from "../base/parts/kinds.ts";
  import { offerUndo } from "../base/undo.ts";

  const { id, onclose }: OverlayProps<"delete-node"> = $props();
  const live = getLiveSession();
  const { workspace, graph } = $derived(live.analysis);
  const node = $derived(findNode(workspace, id));
  const direct = $derived((graph.readers.get(id) ?? []).filter((reader) => reader !== id));
  const readers = $derived(direct.map((reader) => getNode(workspace, reader)));
  const further = $derived(
    [...downstream(graph, id)].flatMap((each) =>
      each === id || direct.includes(each) ? [] : getNode(workspace, each),
    ),
  );
  const checks = $derived(
    allChecks(workspace).filter((placed) => placed.node.id !== id && readsOf(workspace, placed).includes(id)),
  );
  const effect = $derived.by(() => {
    if (readers.length === 0) return checks.length > 0 ? "No cell or report reads it." : "Nothing reads it.";
    const verb = readers.every(({ kind }) => kind === "cell") ? "run" : "work";
    return `It is read by ${countedKinds(readers).join(" and ")}, which will no longer ${verb}:`;
  });

  function remove(): void {
    const { name } = getNode(workspace, id);
    live.session.edit({ kind: "remove", node: id });
    offerUndo(live.session, `Deleted ${name}.`);
  }
</script>

{#if node}
  <Dialog
    title="Delete {node.name}?"
    description={effect}
    action="Delete {node.kind}"
    danger
    onsubmit={remove}
    {onclose}
  >
    {#if readers.length > 0}
      <ul>
        {#each readers as reader (reader.id)}<li><code>{reader.name}</code></li>{/each}
      </ul>
    {/if}
    {#if further.length > 0}<p class="text-muted">
        That also holds up {countedKinds(further).join(" and ")} further down.
      </p>{/if}
    {#if checks.length > 0}
      <p class="text-muted">{counted(checks.length, "check")} elsewhere will give an error without it:</p>
      <ul>
        {#each checks as { node: holder, check } (`${holder.id} ${check.id}`)}
          <li><code>{holder.name}</code>: {describeCheck(workspace, check)}</li>
        {/each}
      </ul>
    {/if}
  </Dialog>
{/if}

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-1);
    list-style: none;
  }

  li {
    padding: 2px var(--space-2);
    border-radius: var(--radius-small);
    background: var(--surface-hover);
  }
</style>
