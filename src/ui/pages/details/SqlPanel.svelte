<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import { isolateRuns } from "../../../model/bidi.ts";
  import { statusOf } from "../../../model/freshness/freshness.ts";
  import type { Cell } from "../../../model/workspace.ts";
  import SqlEditor from "../../editor/SqlEditor.svelte";
  import Button from "../../parts/Button.svelte";
  import Callout from "../../parts/Callout.svelte";
  import { STATES } from "../../parts/states.ts";
  import { getLiveSession } from "../../shell/live.svelte.ts";
  import { attempt } from "../../shell/messages.svelte.ts";
  import { run } from "../../shell/run.ts";
  import Panel from "./Panel.svelte";

  const { cell }: { cell: Cell } = $props();
  const live = getLiveSession();
  const status = $derived(statusOf(live.analysis, cell.id));
  const onrun = (): void => void run(live.session, { target: cell.id, force: true });
</script>

<Panel title="SQL">
  {#snippet tools()}
    <Button icon={Play} aria-label="Run {cell.name}" disabled={live.readOnly} onclick={onrun}>Run</Button>
  {/snippet}
  <SqlEditor
    cell={cell.id}
    sql={cell.sql}
    label="SQL of {cell.name}"
    active
    readOnly={live.readOnly}
    wantsFocus={false}
    onfocused={() => undefined}
    onchange={(sql) => attempt(() => live.session.edit({ kind: "set-sql", node: cell.id, sql }))}
    {onrun}
  />
  {#if status.state !== "fresh"}
    <Callout tone={status.state} icon={STATES[status.state].icon}>
      {#if status.state === "failed"}<pre>{isolateRuns(status.reason)}</pre>{:else}{isolateRuns(status.reason)}{/if}
    </Callout>
  {/if}
</Panel>

<style>
  pre {
    margin: 0;
    white-space: pre-wrap;
  }
</style>
