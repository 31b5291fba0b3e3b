<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Pin from "@lucide/svelte/icons/pin";
  import PinOff from "@lucide/svelte/icons/pin-off";
  import { tick } from "svelte";
  import { pinRun, unpinningLoses, unpinRun } from "../../features/history/pins.ts";
  import { KEPT_RUNS } from "../../model/history/kept.ts";
  import type { SourceRun } from "../../model/history/runs.ts";
  import { getLiveManager } from "../base/live.svelte.ts";
  import { attempt, messages } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Dialog from "../base/parts/Dialog.svelte";
  import NameDialog from "../base/parts/NameDialog.svelte";
  import { inWords, momentOf } from "./wording.ts";

  const { run }: { run: SourceRun } = $props();
  const { session } = getLiveManager().open;

  let isNaming = $state(false);
  /** The names of the files that unpinning would give up, while a person is asked about it. */
  let atStake = $state.raw<string[]>();
  let holder: HTMLElement;

  async function unpin(): Promise<void> {
    const [{ id, pin }, page] = [run, holder.closest(".sheet")];
    const next = holder.querySelector("button");
    unpinRun(session, id);
    messages.spoken = `Unpinned ${pin}.`;
    await tick();
    // The button has gone, and has taken the keyboard's place with it.
    (next?.isConnected ? next : page?.querySelector("h2"))?.focus({ preventScroll: true });
  }

  async function askToUnpin(): Promise<void> {
    atStake = unpinningLoses(session.snapshot, run.id)?.files.map(({ name }) => name);
    if (!atStake) await unpin();
  }
</script>

<span bind:this={holder}>
  <Button
    variant="quiet"
    icon={run.pin === undefined ? Pin : Pencil}
    aria-label={run.pin === undefined ? `Pin the run of ${momentOf(run)}` : `Rename ${run.pin}`}
    onclick={() => (isNaming = true)}
  >
    {run.pin === undefined ? "Pin" : "Rename"}
  </Button>
  {#if run.pin !== undefined}
    <Button variant="quiet" icon={PinOff} aria-label="Unpin {run.pin}" onclick={() => attempt(askToUnpin)}>
      Unpin
    </Button>
  {/if}
</span>

{#if isNaming}
  <NameDialog
    title={run.pin === undefined ? "Pin this run" : "Rename this run"}
    description="A pinned run keeps its files and SQL for as long as it is pinned. Give it a name, such as July close."
    action={run.pin === undefined ? "Pin" : "Rename"}
    name={run.pin ?? ""}
    onsubmit={(name) => pinRun(session, run.id, name)}
    onclose={() => (isNaming = false)}
  />
{:else if atStake}
  {const files = $derived(atStake.length > 0 ? ` Whence also erases its copy of ${inWords(atStake, 6)}.` : "")}
  <Dialog
    title="Unpin {run.pin}?"
    description="It is older than the latest {KEPT_RUNS} runs, so only its record will stay: its results can no longer be opened, compared or restored.{files} This cannot be undone."
    action="Unpin for good"
    danger
    onsubmit={unpin}
    onclose={() => (atStake = undefined)}
  />
{/if}

<style>
  span {
    display: flex;
    flex: none;
  }
</style>
