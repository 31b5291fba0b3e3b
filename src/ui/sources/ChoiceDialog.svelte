<script lang="ts">
  import { untrack } from "svelte";
  import Dialog from "../base/parts/Dialog.svelte";
  import Ways from "../base/parts/Ways.svelte";
  import { questions, type Question } from "./questions.svelte.ts";

  const props: { question: Extract<Question, { kind: "choice" }> } = $props();
  const question = untrack(() => props.question);
  const { title, description, action, ways } = question;
  let chosen = $state(question.preselected);
</script>

<Dialog
  {title}
  {description}
  {action}
  onsubmit={() => chosen !== undefined && question.answer(chosen)}
  onclose={() => questions.close(question)}
>
  <Ways {ways} label={title} bind:chosen />
</Dialog>
