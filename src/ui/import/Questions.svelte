<script lang="ts">
  import { withAnswerTo } from "../../features/sources/settings/choices.ts";
  import { questionKey, type Question } from "../../model/question.ts";
  import QuestionBox from "./QuestionBox.svelte";
  import type { FilePlace } from "./account.ts";
  import type { ImportDraft } from "./draft.svelte.ts";

  const { draft, questions, onshow }: { draft: ImportDraft; questions: Question[]; onshow(place: FilePlace): void } =
    $props();
</script>

{#each questions as question (questionKey(question))}
  <QuestionBox
    {question}
    namesFile={draft.source.files.length > 1}
    onshow={() => onshow(question)}
    onchoose={({ value }) => draft.change((settings) => withAnswerTo(settings, question, value))}
  />
{/each}
