<script lang="ts">
  import Pin from "@lucide/svelte/icons/pin";
  import { isOpen } from "../../features/cautions/caution.ts";
  import { assertClosable, closePeriod, whyNotClosable } from "../../features/close/close.ts";
  import {
    closedAs,
    newFilesOf,
    proposedName,
    unmovedParameters,
    type PeriodStart,
  } from "../../features/close/period.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import { allChecks } from "../../model/checks/list.ts";
  import { verdictOf } from "../../model/freshness/verdict.ts";
  import { readsFiles } from "../../model/origins.ts";
  import { markOf } from "../../model/received.ts";
  import { counted, listSome } from "../../model/wording.ts";
  import { nodesOfKind } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import NameDialog from "../base/parts/NameDialog.svelte";
  import Panel from "../base/parts/Panel.svelte";
  import { knownIn } from "../cautions/known.ts";

  const { start }: { start: PeriodStart } = $props();
  const live = getLiveSession();
  const { workspace, analysis } = $derived(live);

  const why = $derived(whyNotClosable(analysis));
  const pin = $derived(closedAs(workspace, start));
  let naming = $state.raw<{ name: string; description: string }>();

  /** What may be an oversight, and may as well be right. */
  function reminders(): string[] {
    const unfed = nodesOfKind(workspace, "source").filter(
      (each) => readsFiles(each) && newFilesOf(start, each)?.length === 0,
    );
    const failing = allChecks(workspace).filter(
      ({ node, check }) => verdictOf(analysis, node, check).state !== "passed",
    );
    const cautions = knownIn(live)
      .cautions(analysis)
      .filter((caution) => isOpen(workspace, caution));
    return [
      ...unmovedParameters(workspace, start).map(({ name, value }) => `${name} is still ${value.text}.`),
      unfed.length > 0 && `No new file has come for ${listSome(unfed.map(({ name }) => name))}.`,
      failing.length > 0 && `${counted(failing.length, "check")} did not pass.`,
      cautions.length > 0 && `${counted(cautions.length, "caution")} ${cautions.length > 1 ? "are" : "is"} open.`,
      workspace.nodes.some((node) => markOf(node, analysis.outcomes)) && "What was received has not been rerun here.",
    ].filter((reminder) => reminder !== false);
  }

  function ask(): void {
    assertClosable(live.session);
    const description = ["These files and figures are kept in History under this name.", ...reminders()].join(" ");
    naming = { name: proposedName(workspace, live.runs, start), description };
  }
</script>

<Panel title="Close">
  <div class="step-line">
    <p role="status">
      {#if why}{isolateRuns(why)}
      {:else if pin}Closed as <strong>{pin}</strong>, and kept in History.
      {:else}Everything is fresh. Closing keeps these files and figures for good.{/if}
    </p>
    <Button
      variant={why || pin ? "plain" : "primary"}
      icon={Pin}
      aria-haspopup="dialog"
      disabled={live.readOnly}
      onclick={() => attempt(ask, "close")}
    >
      Close the period
    </Button>
  </div>
</Panel>

{#if naming}
  <NameDialog
    title="Close the period"
    action="Close the period"
    {...naming}
    onsubmit={(name) => closePeriod(live.session, name)}
    onclose={() => (naming = undefined)}
  />
{/if}
