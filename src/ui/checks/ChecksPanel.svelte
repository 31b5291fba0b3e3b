<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Play from "@lucide/svelte/icons/play";
  import Plus from "@lucide/svelte/icons/plus";
  import Trash from "@lucide/svelte/icons/trash-2";
  import { runChecks } from "../../core/run/run-checks.ts";
  import { removeCheck } from "../../features/checks/edit-checks.ts";
  import { GRAIN } from "../../model/check.ts";
  import { checksOf } from "../../model/checks/list.ts";
  import { awaitedBy, checkSummary } from "../../model/freshness/verdict.ts";
  import type { TableNode } from "../../model/kinds.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import IconButton from "../base/parts/IconButton.svelte";
  import Panel from "../base/parts/Panel.svelte";
  import { run } from "../base/run.ts";
  import CheckLine from "./CheckLine.svelte";
  import { summaryWords } from "./looks.ts";

  const { node }: { node: TableNode } = $props();
  const live = getLiveSession();
  const checks = $derived(checksOf(node));
  const summary = $derived(checkSummary(live.analysis, node));

  async function evaluate(): Promise<void> {
    const { id } = node;
    const awaited = checks.flatMap((check) => awaitedBy(live.analysis, { node, check }).map((table) => table.id));
    for (const target of new Set(awaited)) {
      await run(live.session, { target });
      if (live.session.state.value.runs.at(-1)?.cancelled) return;
    }
    await attempt(() => runChecks(live.session, id));
  }

  function remove(event: MouseEvent & { currentTarget: HTMLElement }, id: string): void {
    // The button goes with its check, and would take the keyboard's place with it.
    event.currentTarget.closest("section")?.querySelector<HTMLElement>("[data-add]")?.focus();
    void attempt(() => removeCheck(live.session, node.id, id));
  }
</script>

<Panel title="Checks" note={checks.length > 0 ? summaryWords(summary) : undefined}>
  {#snippet tools()}
    {#if !live.readOnly}
      {#if summary.pending + summary.error > 0 || summary.received}
        <Button variant="quiet" icon={Play} onclick={evaluate}>Run checks</Button>
      {/if}
      <Button variant="quiet" icon={Plus} data-add onclick={() => overlays.open("check-form", { node: node.id })}>
        Add check
      </Button>
    {/if}
  {/snippet}
  {#if checks.length === 0}
    <p>None yet. A check says what must be true of these rows, and is evaluated whenever they change.</p>
  {:else}
    <ul class="divided">
      {#each checks as check (check.id)}
        <CheckLine {node} {check}>
          {#snippet tools()}
            {#if check.id === GRAIN}
              <span title="It is set in the Plan">Grain</span>
            {:else if !live.readOnly}
              <IconButton
                icon={Pencil}
                label="Edit check"
                onclick={() => overlays.open("check-form", { node: node.id, check })}
              />
              <IconButton icon={Trash} label="Remove check" onclick={(event) => remove(event, check.id)} />
            {/if}
          {/snippet}
        </CheckLine>
      {/each}
    </ul>
  {/if}
</Panel>

<style>
  p {
    padding: var(--space-3);
    color: var(--text-muted);
  }

  span {
    align-self: center;
    width: 58px;
    color: var(--text-faint);
    text-align: center;
  }
</style>
