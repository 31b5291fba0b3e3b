<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import type { Task } from "../../../core/jobs.ts";
  import Button from "./Button.svelte";

  const { task, oncancel }: { task: Task; oncancel(): void } = $props();
  const percent = $derived(task.fraction === null ? undefined : Math.round(task.fraction * 100));
</script>

<div class="progress flex-row fine-print" role="progressbar" aria-label={task.label} aria-valuenow={percent}>
  <LoaderCircle size={14} color="var(--running)" class="spin" />
  <span class={["truncate", { track: percent !== undefined }]} style:--done="{percent ?? 0}%" title={task.label}>
    {task.label}
  </span>
</div>
<Button onclick={oncancel}>Cancel</Button>

<style>
  .progress {
    min-width: 0;
    font-variant-numeric: tabular-nums;
  }

  /* Under the words, which need all the width that there is. */
  .track {
    padding-block: 4px;
    background: linear-gradient(to right, var(--running) var(--done), var(--border) var(--done)) bottom / 100% 3px
      no-repeat;
  }
</style>
