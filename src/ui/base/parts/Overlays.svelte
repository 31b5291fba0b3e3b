<script lang="ts">
  import { onDestroy, untrack, type Component } from "svelte";
  import { versionOf } from "../../../model/kinds.ts";
  import type { LiveSession } from "../live.svelte.ts";
  import { messages } from "../messages.svelte.ts";
  import { getOverlayViews, overlays, type Overlay, type OverlayScope } from "../overlays.svelte.ts";
  import Lazy from "./Lazy.svelte";

  /** Draws the overlays of one scope, and closes them as it goes: what is asked of one must never be answered for another. */
  const { scope, live }: { scope: OverlayScope; live: LiveSession } = $props();
  const views = getOverlayViews();
  onDestroy(() => overlays.closeAll(scope));

  const versions = $derived(live.workspace.nodes.map((node) => versionOf(node, live.analysis.outcomes)).join());
  $effect(() => {
    if (scope !== "rows") return;
    void versions;
    untrack(() => overlays.outdateInquiries());
  });

  function propsOf({ kind, request }: Overlay): object | false {
    return views[kind].propsOf?.(request as never, live) ?? { ...request };
  }

  $effect(() => {
    for (const overlay of overlays.shownIn(scope)) if (!propsOf(overlay)) overlays.close(overlay);
  });

  function load(overlay: Overlay): Promise<{ default: Component<object> }> {
    const loading = views[overlay.kind].load() as Promise<{ default: Component<object> }>;
    loading.catch((error: unknown) => {
      overlays.close(overlay);
      messages.failWith(error);
    });
    return loading;
  }
</script>

{#each overlays.shownIn(scope) as overlay (overlay)}
  {const props = $derived(propsOf(overlay))}
  {const onclose = (): void => overlays.close(overlay)}
  {#if props}<Lazy load={() => load(overlay)} props={{ ...props, onclose }} />{/if}
{/each}
