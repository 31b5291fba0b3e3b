<script lang="ts">
  import Code from "@lucide/svelte/icons/code";
  import Download from "@lucide/svelte/icons/download";
  import Image from "@lucide/svelte/icons/image";
  import Maximize from "@lucide/svelte/icons/maximize-2";
  import Minimize from "@lucide/svelte/icons/minimize-2";
  import Spline from "@lucide/svelte/icons/spline";
  import WandSparkles from "@lucide/svelte/icons/wand-sparkles";
  import { attempt } from "../base/messages.svelte.ts";
  import IconButton from "../base/parts/IconButton.svelte";
  import Menu from "../base/parts/Menu.svelte";
  import MenuItem from "../base/parts/MenuItem.svelte";
  import { downloadFile } from "../export/download.ts";
  import GraphLegend from "./GraphLegend.svelte";
  import type { GraphCards } from "./drawing/cards.ts";
  import type { GraphLayout } from "./drawing/layout.ts";
  import { FEWEST_STEADY_NODES } from "./drawing/steady.ts";
  import { pictureFile, type PictureFormat } from "./picture/file.ts";

  interface Props {
    /** The workspace's. */
    name: string;
    layout: GraphLayout | undefined;
    cards: GraphCards;
    compact: boolean;
    isFull: boolean;
    ontidy(): void;
    /** The layout with every node closed, as a picture shows it. */
    closedLayout(): Promise<GraphLayout>;
  }

  let { name, layout, cards, compact, isFull = $bindable(), ontidy, closedLayout }: Props = $props();

  function save(format: PictureFormat): void {
    void attempt(
      async () => downloadFile(await pictureFile(`${name} lineage`, format, await closedLayout(), cards)),
      "picture",
    );
  }
</script>

<div>
  {#if !compact && layout && layout.nodes.length >= FEWEST_STEADY_NODES}
    <IconButton icon={WandSparkles} label="Tidy the layout" onclick={ontidy} />
  {/if}
  <GraphLegend {compact} />
  <Menu>
    {#snippet trigger(props)}<IconButton
        {...props}
        icon={Download}
        label="Save the graph"
        disabled={!layout}
      />{/snippet}
    <MenuItem label="Save as SVG" icon={Spline} onselect={() => save("svg")} />
    <MenuItem label="Save as PNG" icon={Image} onselect={() => save("png")} />
    <MenuItem label="Save as Mermaid" icon={Code} onselect={() => save("mmd")} />
  </Menu>
  <IconButton
    icon={isFull ? Minimize : Maximize}
    label={isFull ? "Leave full screen" : "Full screen"}
    onclick={() => (isFull = !isFull)}
  />
</div>

<style>
  div {
    display: flex;
    gap: 2px;
    margin-left: auto;
    border-radius: var(--radius);
  }
</style>
