<script lang="ts">
  import Clock from "@lucide/svelte/icons/clock";
  import Play from "@lucide/svelte/icons/play";
  import { isolateRuns } from "../../model/bidi.ts";
  import type { Node } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Notice from "../base/parts/Notice.svelte";
  import { run } from "../base/run.ts";

  /** `why` says what the inquiry needs a fresh result for. */
  const { node, status, why }: { node: Node; status: { state: string; reason: string }; why: string } = $props();
  const live = getLiveSession();

  function runFirst({ currentTarget }: { currentTarget: HTMLElement }): void {
    // The button goes when the run ends, and would take the focus with it.
    currentTarget.closest<HTMLElement>("[data-inquiry]")?.focus();
    void run(live.session, { target: node.id });
  }
</script>

<Notice icon={Clock} title="{node.name} is {status.state}. Run it first.">
  {isolateRuns(status.reason)}
  {why}
  {#snippet action()}
    <Button variant="primary" icon={Play} disabled={live.readOnly || live.task?.kind === "run"} onclick={runFirst}>
      Run {node.name}
    </Button>
  {/snippet}
</Notice>
