<script lang="ts">
  import { untrack } from "svelte";
  import type { OverlayProps } from "../base/overlay-kinds.ts";
  import Dialog from "../base/parts/Dialog.svelte";
  import RadioChoices from "../base/parts/RadioChoices.svelte";

  const props: OverlayProps<"choice"> = $props();
  const question = untrack(() => ({ ...props }));
  const { title, description, action, choices } = question;
  let chosen = $state(question.preselected);
</script>

<Dialog
  {title}
  {description}
  {action}
  onsubmit={() => chosen !== undefined && question.onreply(chosen)}
  onclose={question.onclose}
>
  <RadioChoices {choices} label={title} bind:chosen />
</Dialog>
