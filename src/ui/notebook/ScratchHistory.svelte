<script lang="ts">
  import Code from "@lucide/svelte/icons/code";
  import History from "@lucide/svelte/icons/history";
  import Trash from "@lucide/svelte/icons/trash";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Menu from "../base/parts/Menu.svelte";
  import MenuItem from "../base/parts/MenuItem.svelte";

  const { onrecall }: { onrecall(sql: string): void } = $props();
  const live = getLiveSession();
  const { history } = $derived(live.workspace.scratch);

  const clear = (): unknown => attempt(() => live.session.edit({ kind: "set-scratch", scratch: { history: [] } }));
</script>

<Menu align="start">
  {#snippet trigger(props)}
    <Button variant="quiet" icon={History} {...props} disabled={history.length === 0}>History</Button>
  {/snippet}
  {#each history as entry (entry)}
    <MenuItem icon={Code} label={entry.sql.replace(/\s+/g, " ").slice(0, 200)} onselect={() => onrecall(entry.sql)} />
  {/each}
  <hr />
  <MenuItem icon={Trash} label="Clear the history" danger disabled={live.readOnly} onselect={clear} />
</Menu>
