<script lang="ts">
  import { untrack } from "svelte";
  import { addStep, firstChoices, proposeName } from "../../features/steps/add-step.ts";
  import { notFresh, previewStep, tablesRead } from "../../features/steps/preview.ts";
  import { STEP_LABELS, stepTables, type StepKind, type StepTable } from "../../features/steps/step.ts";
  import { fittedTo } from "../../features/tables/view/settings.ts";
  import { isolate } from "../../model/bidi.ts";
  import { messageOf } from "../../model/refusal.ts";
  import { answerTo } from "../base/answer.svelte.ts";
  import { heldDraft } from "../base/drafts.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import WideDialog from "../base/parts/WideDialog.svelte";
  import { run } from "../base/run.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import { gridMemoryOf } from "../grid/control.svelte.ts";
  import DeduplicateFields from "./DeduplicateFields.svelte";
  import FilterFields from "./FilterFields.svelte";
  import LookUpFields from "./LookUpFields.svelte";
  import PreviewPane from "./PreviewPane.svelte";
  import StackFields from "./StackFields.svelte";
  import SummaryFields from "./SummaryFields.svelte";
  import UnpivotFields from "./UnpivotFields.svelte";
  import "./steps.css";

  const { input, kind, onclose }: { input: StepTable; kind: StepKind; onclose(): void } = $props();
  const live = getLiveSession();
  const selection = getSelection();
  const tables = $derived(stepTables(live.analysis));
  const others = $derived(tables.filter(({ id }) => id !== input.id));

  let step = $state(
    untrack(() => firstChoices(kind, input, others, fittedTo(gridMemoryOf(live, input.id).settings, input.columns))),
  );
  let typedName = $state<string>();
  let problem = $state("");
  const name = $derived(typedName ?? proposeName(live.workspace, input, step));
  const waiting = $derived(notFresh(live.analysis, input.id, step));

  // As text, so that only a change to the choices or to what they read asks again.
  const question = $derived.by(() => {
    const read = tables.filter(({ id }) => tablesRead(input.id, step).includes(id));
    return JSON.stringify([step, read.map((table) => [table.name, table.version]), waiting]);
  });
  const answer = answerTo(
    () => question,
    (_, signal) => previewStep(live.snapshot, input.id, $state.snapshot(step), signal),
    { keepsLast: true, delayMs: (_, previous) => (previous === undefined ? 0 : 150) },
  );
  /** Only what the person has seen can be made. */
  const ready = $derived(!answer.isPending && answer.value?.page ? answer.value : undefined);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!ready) return;
    try {
      const { session } = live;
      const target = addStep(session, ready, name.trim());
      onclose();
      selection.edit(target);
      void run(session, { target });
    } catch (error) {
      problem = messageOf(error);
    }
  }
</script>

<WideDialog
  title={STEP_LABELS[kind]}
  description="Makes a new cell from {isolate(input.name)}, which stays as it is."
  width={1040}
  interactOutsideBehavior="ignore"
  {onclose}
>
  <form
    class="step-form"
    onsubmit={submit}
    oninput={() => (problem = "")}
    {@attach typedName !== undefined && heldDraft(live.session, `the form “${STEP_LABELS[kind]}”`)}
  >
    <div class="choices">
      {#if step.kind === "filter"}
        <FilterFields settings={step.settings} columns={input.columns} />
      {:else if step.kind === "summarise"}
        <SummaryFields {input} bind:step />
      {:else if step.kind === "look-up"}
        <LookUpFields {input} {others} hasSeveral={!!answer.value?.matches?.several} bind:step />
      {:else if step.kind === "stack"}
        <StackFields {others} bind:step />
      {:else if step.kind === "unpivot"}
        <UnpivotFields {input} bind:step />
      {:else}
        <DeduplicateFields {input} bind:step />
      {/if}
    </div>
    <PreviewPane {answer} onrun={waiting.length > 0 ? () => run(live.session, { target: waiting[0] }) : undefined} />
    <footer>
      <label>
        Name
        <input autocomplete="off" spellcheck="false" bind:value={() => name, (typed) => (typedName = typed)} />
      </label>
      <p role="alert">{problem}</p>
      <Button onclick={onclose}>Cancel</Button>
      <Button type="submit" variant="primary" aria-disabled={!ready}>Add cell</Button>
    </footer>
  </form>
</WideDialog>
