<script lang="ts">
  import type { GraphCards } from "./drawing/cards.ts";
  import { arrowPath, linePath } from "./drawing/edge-path.ts";
  import type { RoutedEdge } from "./drawing/layout.ts";
  import { edgeLightOf, type Lighting } from "./drawing/lighting.ts";

  const { edges, cards, lighting }: { edges: readonly RoutedEdge[]; cards: GraphCards; lighting: Lighting } = $props();

  const paths = new WeakMap<RoutedEdge, RoutedEdge & { line: string; arrow: string }>();
  const drawn = $derived(
    edges.map((edge) => {
      const known = paths.get(edge) ?? { ...edge, line: linePath(edge.points), arrow: arrowPath(edge.points) };
      paths.set(edge, known);
      return known;
    }),
  );
  // A deleted node's edges go at once, before the next layout arrives.
  // An edge that met a node on a path would seem to belong to the column beside it.
  const living = $derived(
    drawn.filter(
      ({ from, to }) => cards.has(from) && cards.has(to) && !lighting.path?.has(from) && !lighting.path?.has(to),
    ),
  );
  // One path for each look, however many edges there are.
  const groups = $derived(
    [undefined, "match", "upstream", "downstream"].map((light) => {
      const members = living.filter((edge) => edgeLightOf(lighting, edge) === light);
      return {
        light,
        lines: members.map(({ line }) => line).join(""),
        arrows: members.map(({ arrow }) => arrow).join(""),
      };
    }),
  );
</script>

<svg aria-hidden="true" width="1" height="1" class={{ dimmed: lighting.lineage ?? lighting.matches ?? lighting.path }}>
  {#each groups as { light, lines, arrows } (light ?? "unlit")}
    <g data-edges={light ?? "unlit"}>
      <path class="line" d={lines} />
      <path d={arrows} />
    </g>
  {/each}
</svg>

<style>
  svg {
    position: absolute;
    overflow: visible;
    pointer-events: none;
  }

  g {
    color: var(--upstream);
    fill: currentColor;
    stroke-width: 1.8;
  }

  .line {
    fill: none;
    stroke: currentColor;
  }

  [data-edges="unlit"] {
    color: var(--line);
    stroke-width: 1.2;
  }

  .dimmed [data-edges="unlit"] {
    color: var(--border-strong);
  }

  [data-edges="downstream"] {
    color: var(--downstream);
    stroke-dasharray: 5 3;
  }

  :global([data-far]) g:not([data-edges="unlit"]) {
    stroke-width: 5;
  }

  :global([data-far]) [data-edges="downstream"] {
    stroke-dasharray: 30 18;
  }
</style>
