<script lang="ts">
  import Link from "@lucide/svelte/icons/link";
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import Unlink from "@lucide/svelte/icons/unlink";
  import { findLink, linkState, type DiskFile, type LinkState } from "../../features/sources/links.ts";
  import type { SourceFile } from "../../model/recipe.ts";
  import { Refusal } from "../../model/refusal.ts";
  import type { NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import IconButton from "../base/parts/IconButton.svelte";
  import { changeLink, linkChanges, pickHandle } from "./links.svelte.ts";

  const { source, file }: { source: NodeId; file: SourceFile } = $props();
  const { session } = getLiveSession();

  const LOOK_EVERY_MS = 3000;
  const WORDS: Record<LinkState, string> = {
    same: "Watched on disk",
    changed: "Changed on disk",
    locked: "Watched on disk",
    missing: "Not found on disk",
  };

  let handle = $state.raw<DiskFile>();
  let status = $state<LinkState>();

  $effect(() => {
    void linkChanges.count;
    const linked = { source, sha256: file.sha256 };
    void attempt(async () => (handle = await findLink(session, linked)));
  });

  $effect(() => {
    status = undefined;
    if (!handle) return;
    void look();
    const timer = setInterval(() => document.hidden || look(), LOOK_EVERY_MS);
    return () => clearInterval(timer);
  });

  async function look(): Promise<void> {
    const looked = handle;
    const found = looked && (await linkState(looked, file));
    if (looked === handle) status = found;
  }

  async function link(): Promise<void> {
    const picked = await pickHandle();
    if (picked) await changeLink(session, { source, sha256: file.sha256 }, picked);
  }

  async function allow(): Promise<void> {
    await handle?.requestPermission?.();
    await look();
  }

  async function refresh(onDisk: DiskFile): Promise<void> {
    const latest = await onDisk.getFile().catch((cause: unknown) => {
      throw new Refusal("unreadable-file", `${onDisk.name} has moved or cannot be opened. Link it again.`, { cause });
    });
    const { takeNext } = await import("./intake.ts");
    await takeNext(session, source, { file: latest, handle: Promise.resolve(onDisk) }, { only: file.sha256 });
  }
</script>

<svelte:window onfocus={look} />

{#if handle}
  <span class={status} role="status">{status ? WORDS[status] : ""}</span>
  {#if status === "changed"}
    <Button
      icon={RefreshCw}
      aria-label="Refresh {file.name}"
      onclick={() => attempt(() => handle && refresh(handle), `source/${source}`)}
    >
      Refresh
    </Button>
  {:else if status === "locked"}
    <Button onclick={() => attempt(allow)}>Check for changes</Button>
  {/if}
  <IconButton
    icon={Unlink}
    label="Unlink {file.name}"
    tip="Stop watching {handle.name} on disk"
    onclick={() => attempt(() => changeLink(session, { source, sha256: file.sha256 }, undefined))}
  />
{:else}
  <IconButton
    icon={Link}
    label="Link {file.name} to its file on disk"
    tip="Link to the file on disk, to be offered a refresh when it changes"
    onclick={() => attempt(link)}
  />
{/if}

<style>
  span {
    padding: 0 var(--space-1);
  }

  .changed,
  .missing {
    color: var(--stale);
    font-weight: 550;
  }
</style>
