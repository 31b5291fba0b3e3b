<script lang="ts">
  import FileUp from "@lucide/svelte/icons/file-up";
  import Pencil from "@lucide/svelte/icons/pencil";
  import { isOverdue, newFilesOf, type PeriodStart } from "../../features/close/period.ts";
  import { fedTogether } from "../../features/sources/next-file/feeding.ts";
  import { habitOf, type Habits } from "../../model/history/habit.ts";
  import { counted, listed } from "../../model/wording.ts";
  import { isTyped, nodesOfKind, type NodeId, type Source } from "../../model/workspace.ts";
  import { getLiveManager, getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Panel from "../base/parts/Panel.svelte";
  import StateBadge from "../base/parts/StateBadge.svelte";
  import { STATES } from "../base/parts/states.ts";
  import { dateAndTime } from "../base/parts/wording.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import { takeFiles } from "../bring-in/files.ts";
  import { collapse } from "../notebook/commands.ts";
  import { pick, SPREADSHEETS } from "../sources/pick-files.ts";

  const HABITS = { replace: "The next file takes its place.", append: "The next file is added to it.", unclear: "" };

  const { start, habits }: { start: PeriodStart; habits: Habits | undefined } = $props();
  const live = getLiveSession();
  const { manager } = getLiveManager();
  const selection = getSelection();

  const sources = $derived(nodesOfKind(live.workspace, "source"));
  /** The sources that read one workbook share a line. */
  const groups = $derived(
    sources
      .filter((source) => !isTyped(source))
      .map((source) => fedTogether(live.workspace, source))
      .filter((group) => group[0] === sources.find((source) => group.includes(source))),
  );

  async function choose({ id }: Source): Promise<void> {
    const files = (await pick(SPREADSHEETS, true)).map((file) => ({ file }));
    await takeFiles(manager, files, () => undefined, id);
  }

  function openGrid(id: NodeId): void {
    if (!live.readOnly && live.workspace.collapsed.includes(id)) collapse(live.session, [id], false);
    selection.show(id);
  }
</script>

<Panel title="Files" note="Drop each new file on its line">
  <ul class="divided">
    {#each groups as group (group[0].id)}
      {const source = $derived(group[0])}
      {const names = $derived(listed(group.map(({ name }) => name)))}
      {const arrived = $derived(newFilesOf(start, source))}
      {const latest = $derived(arrived?.at(-1) ?? source.files.at(-1))}
      {const earlier = $derived(new Set(source.files.map(({ sha256 }) => sha256)).size - 1)}
      {const habit = $derived(habitOf(live.runs, source, habits))}
      <li class="step-line" aria-label={names} data-source={source.id}>
        <div>
          <strong>{names}</strong>
          <p>{source.description}</p>
          {#if latest}
            <p>
              <bdi>{latest.name}</bdi>, read {dateAndTime(latest.importedAt)}{earlier > 0
                ? `, beside ${counted(earlier, "other file")}`
                : ""}.
              {habit && !arrived?.length ? HABITS[habit] : ""}
            </p>
          {/if}
        </div>
        {#if !latest}
          <StateBadge state="waiting" />
        {:else if arrived?.length}
          <StateBadge state={{ ...STATES.fresh, word: "New file" }} />
        {:else if arrived}
          {const word = $derived(start.run?.pin ? "No new file since closing" : "No new file yet")}
          {#if isOverdue(live.workspace, start, source)}
            <StateBadge state={{ ...STATES.stale, word }} />
          {:else}
            <span class="fine-print">{word}</span>
          {/if}
        {/if}
        <Button
          icon={FileUp}
          aria-label="Choose a file for {names}"
          disabled={live.readOnly}
          onclick={() => choose(source)}
        >
          Choose a file
        </Button>
      </li>
    {/each}
    {#each sources.filter(isTyped) as { id, name, description, table } (id)}
      <li class="step-line" aria-label={name}>
        <div>
          <strong>{name}</strong>
          <p>{description}</p>
          <p>{counted(table.rowCount, "row")}, typed in.</p>
        </div>
        <Button icon={Pencil} aria-label="Open the table {name}" onclick={() => openGrid(id)}>Open the table</Button>
      </li>
    {/each}
  </ul>
  {#if sources.length === 0}<p class="nothing">This workspace reads no files yet.</p>{/if}
</Panel>
