<script lang="ts">
  import { untrack } from "svelte";
  import { addReport, appendToReport } from "../../features/report/embeds/reports.ts";
  import { freeNodeName } from "../../model/naming.ts";
  import type { Embed } from "../../model/report/embed.ts";
  import { getNode, nodesOfKind } from "../../model/workspace.ts";
  import { hashOf } from "../base/address.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { messages } from "../base/messages.svelte.ts";
  import type { OverlayProps } from "../base/overlay-kinds.ts";
  import { lastReport } from "../base/reports.ts";
  import EmbedDialog from "./EmbedDialog.svelte";
  import { EmbedDraft } from "./embed-draft.svelte.ts";

  const { session, request, analysis, onclose }: OverlayProps<"add-to-report"> = $props();
  const draft = untrack(() => EmbedDraft.of(session, request, analysis));
  const live = getLiveSession();

  const NEW = "";
  const last = lastReport.id;
  const reports = $derived(
    nodesOfKind(live.workspace, "report").toSorted((a, b) => Number(b.id === last) - Number(a.id === last)),
  );
  let chosen = $state(untrack(() => reports[0]?.id ?? NEW));
  // The format picker starts from the currency of this report.
  $effect(() => {
    if (chosen !== NEW) lastReport.id = chosen;
  });
  let newName = $state(freeNodeName(live.workspace, "report"));

  function add(embed: Embed): void {
    const id = chosen === NEW ? addReport(session, { name: newName.trim() }) : chosen;
    appendToReport(session, id, embed);
    lastReport.id = id;
    const { name } = getNode(session.workspace, id);
    const link = { label: `Open ${name}`, href: hashOf({ page: "node", name }) };
    const pinned = embed.kind === "bridge" ? ` Its run is pinned as “${embed.since.pin}”.` : "";
    messages.offerLink(`Added the ${embed.kind} to ${name}.${pinned}`, link);
  }
</script>

<EmbedDialog title="Add to report" action="Add" {draft} onsubmit={add} {onclose}>
  <span class="caption" aria-hidden="true">Report</span>
  <select class="control" aria-label="Report" bind:value={chosen}>
    {#each reports as { id, name } (id)}<option value={id}>{name}</option>{/each}
    <option value={NEW}>A new report</option>
  </select>
  {#if chosen === NEW}
    <input class="control" aria-label="Name of the new report" autocomplete="off" bind:value={newName} />
  {/if}
  <span class="gap"></span>
</EmbedDialog>

<style>
  .gap {
    flex: 1;
  }
</style>
