<script lang="ts">
  import { untrack } from "svelte";
  import { addReport, appendToReport } from "../../features/report/embeds/reports.ts";
  import { freeNodeName } from "../../model/naming.ts";
  import type { Embed } from "../../model/report/embed.ts";
  import { getNode, nodesOfKind } from "../../model/workspace.ts";
  import { hashOf } from "../base/address.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { messages } from "../base/messages.svelte.ts";
  import EmbedDialog from "./EmbedDialog.svelte";
  import { adding } from "./add-to-report.svelte.ts";
  import type { EmbedDraft } from "./embed-draft.svelte.ts";

  const { draft }: { draft: EmbedDraft } = $props();
  const live = getLiveSession();
  const { session } = live;

  const NEW = "";
  const last = adding.lastReport;
  const reports = $derived(
    nodesOfKind(live.workspace, "report").toSorted((a, b) => Number(b.id === last) - Number(a.id === last)),
  );
  let chosen = $state(untrack(() => reports[0]?.id ?? NEW));
  // The format picker starts from the currency of this report.
  $effect(() => {
    if (chosen !== NEW) adding.lastReport = chosen;
  });
  let newName = $state(freeNodeName(session.workspace, "report"));

  function add(embed: Embed): void {
    const id = chosen === NEW ? addReport(session, { name: newName.trim() }) : chosen;
    appendToReport(session, id, embed);
    adding.lastReport = id;
    const { name } = getNode(session.workspace, id);
    const link = { label: `Open ${name}`, href: hashOf({ page: "node", name }) };
    const pinned = embed.kind === "bridge" ? ` Its run is pinned as “${embed.since.pin}”.` : "";
    messages.offerLink(`Added the ${embed.kind} to ${name}.${pinned}`, link);
  }
</script>

<EmbedDialog title="Add to report" action="Add" {draft} onsubmit={add} onclose={adding.close}>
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
