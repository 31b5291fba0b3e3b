<script lang="ts">
  import ShieldAlert from "@lucide/svelte/icons/shield-alert";
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import type { StorageReport } from "../../features/workspaces/usage.ts";
  import Button from "../base/parts/Button.svelte";
  import { fileSize } from "../base/parts/wording.ts";

  const { report, inMemory, onask }: { report: StorageReport; inMemory: boolean; onask(): void } = $props();

  const ANSWERS = {
    granted: {
      tone: "fresh",
      title: "The browser has agreed to keep your work",
      text: "It will not remove it to make room. Clearing this site's data still erases it.",
    },
    denied: {
      tone: "stale",
      title: "The browser has not promised to keep your work",
      text: "It may remove it when the disk runs short, or after a long time unused. Export bundles often.",
    },
    unknown: {
      tone: "stale",
      title: "This browser does not say whether it will keep your work",
      text: "It may remove it when the disk runs short. Export bundles often.",
    },
    memory: {
      tone: "failed",
      title: "This browser gives Whence no storage",
      text: "All that is listed here goes when this tab closes or reloads. Allow site data for this address to save work.",
    },
  };

  const { persistent, usage, quota } = $derived(report);
  const answer = $derived.by(() => {
    if (inMemory) return "memory";
    if (persistent === undefined) return "unknown";
    return persistent ? "granted" : "denied";
  });
  const { tone, title, text } = $derived(ANSWERS[answer]);
  const Shield = $derived(answer === "granted" ? ShieldCheck : ShieldAlert);
</script>

<section aria-label="Persistence" style:background="var(--{tone}-soft)">
  <Shield size={20} color="var(--{tone})" />
  <div>
    <h3 style:color="var(--{tone})">{title}</h3>
    <p>{text}</p>
    {#if !inMemory && usage !== undefined && quota}
      <p class="room fine-print">
        By its estimate, {fileSize(usage)} of the {fileSize(quota)} allowed is in use, with the app's offline copy.
      </p>
    {/if}
  </div>
  {#if answer === "denied"}<Button onclick={onask}>Ask to keep it</Button>{/if}
</section>

<style>
  section {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: var(--space-3);
    padding: var(--space-3) var(--space-4);
    border-radius: var(--radius-large);
  }

  div {
    flex: 1 1 200px;
  }

  .room {
    margin-top: var(--space-1);
  }
</style>
