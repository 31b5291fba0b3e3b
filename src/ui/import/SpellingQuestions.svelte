<script lang="ts">
  import CircleQuestionMark from "@lucide/svelte/icons/circle-question-mark";
  import type { SpellingQuestion } from "../../features/sources/settings/preview.ts";
  import type { Spelling } from "../../model/recipe.ts";
  import Button from "../base/parts/Button.svelte";
  import type { FilePlace } from "./account.ts";
  import type { ImportDraft } from "./draft.svelte.ts";

  const { draft, onshow }: { draft: ImportDraft; onshow(place: FilePlace): void } = $props();

  const WORDS = { ".": "decimal point", ",": "decimal comma", dmy: "day first", mdy: "month first", ymd: "year first" };
  const questions = $derived(draft.preview?.spellings ?? []);

  function answer({ column }: SpellingQuestion, spelling: Spelling): void {
    const { plan, originals = [] } = draft.preview ?? {};
    const original = originals.find((_, index) => plan?.recipe.columns[index].name === column);
    if (original) draft.choose(original, spelling);
  }
</script>

{#if questions.length > 0}
  <section aria-label="Questions">
    {#each questions as question (question.column)}
      <div class="question flex-row wraps" role="group" aria-label="How to read {question.column}">
        <CircleQuestionMark size={15} color="var(--stale)" />
        <p>
          What is
          <button class="import-link" onclick={() => onshow(question.notice)}><code>{question.example}</code></button>
          in <strong>{question.column}</strong>? <span class="fine-print">It stays text until you choose.</span>
        </p>
        {#each question.answers as { spelling, reading } (spelling)}
          <Button onclick={() => answer(question, spelling)}>
            {reading} <span class="fine-print">{WORDS[spelling.decimalMark ?? spelling.dateOrder ?? "."]}</span>
          </Button>
        {/each}
      </div>
    {/each}
  </section>
{/if}

<style>
  section {
    display: grid;
    flex: none;
    gap: 6px;
    max-height: 22vh;
    padding: var(--space-2) var(--space-4);
    overflow-y: auto;
    border-bottom: 1px solid var(--border);
    background: var(--stale-soft);
  }

  p {
    flex: 0 1 460px;
    overflow-wrap: anywhere;
  }

  .question > :global(button) {
    min-width: 190px;
  }

  span {
    font-weight: 400;
  }
</style>
