<script lang="ts">
  import type { ColumnPath } from "../../../features/lineage/column-path.ts";
  import { arrowPath } from "../drawing/edge-path.ts";
  import type { GraphLayout } from "../drawing/layout.ts";
  import type { Drawers } from "./drawers.ts";
  import { columnLinesOf, curvePath } from "./lines.ts";
  import { REACHES } from "./wording.ts";

  const { path, layout, drawers }: { path: ColumnPath; layout: GraphLayout; drawers: Drawers } = $props();
  const lines = $derived(columnLinesOf(path, layout, drawers));
</script>

<svg aria-hidden="true" width="1" height="1">
  {#each ["unknown", "indirect", "direct"] as const as reach (reach)}
    <g class="reach-line" data-reach={reach}>
      <path
        class="line"
        stroke-dasharray={REACHES[reach].dashes}
        d={lines.map((line) => (line.reach === reach ? curvePath(line.points) : "")).join("")}
      />
      <path
        fill="currentColor"
        d={lines.map((line) => (line.reach === reach ? arrowPath(line.points) : "")).join("")}
      />
    </g>
  {/each}
</svg>

<style>
  svg {
    position: absolute;
    overflow: visible;
    pointer-events: none;
  }
</style>
