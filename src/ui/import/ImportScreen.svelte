<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import { Dialog } from "bits-ui";
  import { onDestroy, untrack } from "svelte";
  import { fileLabels } from "../../model/file-names.ts";
  import { openQuestions } from "../../model/question.ts";
  import type { Source } from "../../model/workspace.ts";
  import { heldDraft } from "../base/drafts.ts";
  import type { LiveSession } from "../base/live.svelte.ts";
  import type { ImportRequest } from "../base/overlay-kinds.ts";
  import ApplyBar from "./ApplyBar.svelte";
  import Choose from "./Choose.svelte";
  import ColumnSettings from "./ColumnSettings.svelte";
  import NoticeLine from "./NoticeLine.svelte";
  import Questions from "./Questions.svelte";
  import ReadingSettings from "./ReadingSettings.svelte";
  import ResultPane from "./ResultPane.svelte";
  import Rules from "./Rules.svelte";
  import SheetPane from "./SheetPane.svelte";
  import SpellingQuestions from "./SpellingQuestions.svelte";
  import type { FilePlace } from "./account.ts";
  import { ImportDraft } from "./draft.svelte.ts";
  import "../base/parts/dialog.css";
  import "./import.css";

  interface Props {
    live: LiveSession;
    /** Both are read once, as the screen opens. */
    source: Source;
    request: ImportRequest;
    onclose(): void;
  }

  const { live, source, request, onclose }: Props = $props();

  const { files, name } = untrack(() => source);
  const labels = fileLabels(files);
  let file = $state(untrack(() => (request.file && files[request.file] ? request.file : 0)));
  const draft = untrack(() => new ImportDraft(live.session, source, file));
  onDestroy(() => void draft.close());

  let place: FilePlace = $state.raw(untrack(() => ({ row: request.row, column: request.column })));
  let isApplying = $state(false);
  /** A field hands its text to the draft only when it is left. */
  let isTyped = $state(false);
  let content: HTMLElement | null = $state.raw(null);

  const notices = $derived(
    draft.plan?.notices.filter(
      (notice) => !notice.question && notice.code !== "type-misfit" && (notice.file ?? labels[file]) === labels[file],
    ) ?? [],
  );

  const questions = $derived(draft.plan?.questions ?? []);
  const open = $derived(openQuestions({ questions }));
  const answered = $derived(questions.filter((question) => !open.includes(question)));

  function show(to: FilePlace): void {
    const holder = labels.indexOf(to.file ?? "");
    if (holder >= 0 && to.file !== labels[file]) file = holder;
    place = { row: to.row, column: to.column };
  }
</script>

<Dialog.Root open onOpenChange={onclose}>
  <Dialog.Portal>
    <Dialog.Overlay class="dialog-scrim" />
    <Dialog.Content
      class="import-screen"
      bind:ref={content}
      preventScroll={false}
      interactOutsideBehavior="ignore"
      escapeKeydownBehavior={draft.isTouched ? "ignore" : "close"}
      onOpenAutoFocus={(event) => {
        event.preventDefault();
        content?.focus();
      }}
    >
      <header>
        <Dialog.Title class="import-title truncate">Import settings of {name}</Dialog.Title>
        {#if files.length > 1}
          <div class="files">
            <Choose
              label="File"
              choices={labels.map((label, index) => [index, `${label} (${index + 1} of ${files.length})`] as const)}
              value={file}
              onchoose={(index) => ([file, place] = [index ?? 0, {}])}
            />
          </div>
        {:else}
          <span class="truncate">{files[0].name}</span>
        {/if}
        {#if draft.isReading}
          <span
            class="reading"
            role="progressbar"
            aria-label="Reading"
            aria-valuenow={Math.round(draft.fraction * 100)}
          >
            <LoaderCircle size={14} color="var(--running)" class="spin" /> Reading…
          </span>
        {/if}
      </header>
      <div
        class="work"
        inert={isApplying}
        oninput={(event) => (isTyped = event instanceof InputEvent)}
        onfocusout={() => (isTyped = false)}
        {@attach (isTyped || draft.isTouched) && heldDraft(live.session, `the import settings of ${name}`)}
      >
        {#if open.length > 0}
          <section class="open" aria-label="Open questions">
            <Questions {draft} questions={open} onshow={show} />
          </section>
        {/if}
        <SpellingQuestions {draft} onshow={show} />
        <div class="panes">
          <div class="grids">
            {#if draft.preview ?? draft.isReading}
              <SheetPane {draft} {file} {place} onshow={show} />
            {/if}
            {#if draft.preview ?? draft.plan}<ResultPane {draft} />{/if}
          </div>
          <div class="settings">
            <ReadingSettings {draft} {file} />
            <Rules {draft} {file} />
            <ColumnSettings {draft} {file} onshow={show} />
            {#if answered.length > 0}
              <section class="import-section" aria-label="Answers">
                <h3>Answers</h3>
                <Questions {draft} questions={answered} onshow={show} />
              </section>
            {/if}
            {#if notices.length > 0}
              <section class="import-section" aria-label="Notices">
                <h3>Notices</h3>
                {#each notices as notice (notice)}<NoticeLine {notice} onshow={show} />{/each}
              </section>
            {/if}
          </div>
        </div>
      </div>
      <ApplyBar {live} {draft} {file} bind:isApplying onshow={show} {onclose} />
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  :global {
    .import-screen {
      position: fixed;
      z-index: var(--layer-dialog);
      display: flex;
      flex-direction: column;
      inset: min(2vh, 2vw);
      overflow: hidden;
      border: 1px solid var(--border);
      border-radius: var(--radius-large);
      outline: none;
      background: var(--surface);
      box-shadow: var(--shadow-large);
    }

    .import-title {
      color: var(--text);
      font-size: var(--text-lg);
      font-weight: 600;
    }
  }

  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: var(--space-3);
    height: 48px;
    padding: 0 var(--space-4);
    border-bottom: 1px solid var(--border);
    color: var(--text-muted);
  }

  .files {
    max-width: 360px;
  }

  .reading {
    display: flex;
    align-items: center;
    gap: 6px;
    margin-left: auto;
    font-size: var(--text-sm);
  }

  .work,
  .panes,
  .grids {
    display: flex;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }

  .work,
  .grids {
    flex-direction: column;
  }

  .open {
    flex: none;
    max-height: 26vh;
    overflow-y: auto;
  }

  .settings {
    flex: none;
    width: min(344px, 45%);
    overflow-y: auto;
    border-left: 1px solid var(--border);
    background: var(--surface-sunken);
    font-size: var(--text-sm);
  }

  .settings > :global(:last-child) {
    border-bottom: 0;
  }
</style>
