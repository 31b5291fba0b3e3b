<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import type { Task } from "../../../core/jobs.ts";
  import Button from "./Button.svelte";

  const { task, oncancel }: { task: Task; oncancel(): void } = $props();
  const percent = $derived(task.fraction === null ? undefined : Math.round(task.fraction * 100));
</script>

<div class="progress flex-row fine-print" role="progressbar" aria-label={task.label} aria-valuenow={percent}>
  <LoaderCircle size={14} color="var(--running)" class="spin" />
  <span class="truncate" title={task.label}>{task.label}</span>
  {#if percent !== undefined}<span class="track" style:--done="{percent}%"></span>{/if}
</div>
<Button onclick={oncancel}>Cancel</Button>

<style>
  .progress {
    min-width: 0;
    font-variant-numeric: tabular-nums;
  }

  .track {
    flex: none;
    width: 64px;
    height: 4px;
    border-radius: 2px;
    background: linear-gradient(to right, var(--running) var(--done), var(--border) var(--done));
  }

  @media (width < 1360px) {
    .track {
      display: none;
    }
  }
</style>
