<script lang="ts">
  import FileUp from "@lucide/svelte/icons/file-up";
  import { isWaiting } from "../../model/origins.ts";
  import { findNode, type NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { droppedFolder, type DroppedFolder } from "../folder/pick.ts";
  import type { Incoming } from "../sources/intake.ts";
  import { droppedHandle } from "../sources/links.svelte.ts";

  const { ondrop }: { ondrop(files: Incoming[], folders: DroppedFolder[], source?: NodeId): void } = $props();
  const live = getLiveSession();

  /** The source's card under the pointer. */
  let over = $state.raw<{ id: NodeId; box: DOMRect }>();
  const target = $derived(over && findNode(live.workspace, over.id));

  /** Every element that a drag crosses reports its own enter and leave. */
  let depth = $state(0);

  function cardOf(element: EventTarget | null): typeof over {
    const card = element instanceof Element ? element.closest<HTMLElement>("[data-source]") : null;
    return card?.dataset.source ? { id: card.dataset.source, box: card.getBoundingClientRect() } : undefined;
  }

  /** Takes a drag of files before an editor can paste them as text, or the browser can open them. */
  function forFiles(handle: (transfer: DataTransfer) => void): (event: DragEvent) => void {
    return (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type !== "dragleave") over = cardOf(event.target);
      handle(event.dataTransfer);
    };
  }

  function take({ items }: DataTransfer): void {
    depth = 0;
    const files: Incoming[] = [];
    const folders: DroppedFolder[] = [];
    for (const item of items) {
      const file = item.getAsFile();
      // An item is void once the event is over, while its entry stays readable.
      const entry = item.webkitGetAsEntry();
      if (entry?.isDirectory) folders.push(droppedFolder(item, entry as FileSystemDirectoryEntry));
      else if (file) files.push({ file, handle: droppedHandle(item) });
    }
    ondrop(files, folders, over?.id);
  }
</script>

<!-- The pointer moves only once a drag is over, which mends the count if an element left the page in between. -->
<svelte:window
  ondragentercapture={forFiles(() => depth++)}
  ondragleavecapture={forFiles(() => (depth = Math.max(0, depth - 1)))}
  ondragovercapture={forFiles((transfer) => (transfer.dropEffect = "copy"))}
  ondropcapture={forFiles(take)}
  onpointermove={() => (depth = 0)}
/>

{#if depth > 0 && over && target}
  <div
    class="card"
    style:top="{over.box.top}px"
    style:left="{over.box.left}px"
    style:width="{over.box.width}px"
    style:height="{over.box.height}px"
  >
    <FileUp size={24} strokeWidth={1.5} />
    <strong>Drop on {target.name}</strong>
    <p>{isWaiting(target) ? "It is waiting for a file." : "Then choose to replace its rows or append to them."}</p>
  </div>
{:else if depth > 0}
  <div class="page">
    <section>
      <FileUp size={32} strokeWidth={1.5} />
      <strong>Drop to add to this workspace</strong>
      <p>A spreadsheet becomes a source, or the next file of the source that you drop it on.</p>
      <p>Files of one layout, or a folder of them, become one source.</p>
      <p>A .sql file becomes a cell. A bundle or a Whence folder opens as a workspace of its own.</p>
    </section>
  </div>
{/if}

<style>
  div {
    position: fixed;
    z-index: var(--layer-popup);
    display: grid;
    place-content: center;
    justify-items: center;
    gap: var(--space-2);
    border: 2px dashed var(--accent);
    border-radius: var(--radius-large);
    background: color-mix(in srgb, var(--accent-soft) 94%, transparent);
    color: var(--accent);
    pointer-events: none;
  }

  /* The cards show through, so that a person can aim at one. */
  .page {
    inset: var(--space-2);
    background: color-mix(in srgb, var(--accent-soft) 45%, transparent);
  }

  section {
    display: grid;
    justify-items: center;
    gap: var(--space-1);
    padding: var(--space-5);
    border-radius: var(--radius-large);
    background: var(--surface-raised);
    box-shadow: var(--shadow-large);
  }

  strong {
    font-size: var(--text-xl);
  }
</style>
