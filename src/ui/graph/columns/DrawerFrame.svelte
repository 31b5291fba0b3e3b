<script lang="ts">
  import type { Snippet } from "svelte";
  import type { ShapeId } from "../drawing/shape.ts";
  import { getScene } from "./scene.ts";

  interface Props {
    /** The card that it hangs under. */
    id: ShapeId;
    label: string;
    height: number;
    rowHeight: number;
    children: Snippet;
  }

  const { id, label, height, rowHeight, children }: Props = $props();
  const scene = getScene();
</script>

<div
  class="column-drawer"
  role="group"
  aria-label={label}
  style:height="{height}px"
  style:--row="{rowHeight}px"
  onfocusin={({ target }) => target instanceof Element && target.matches(":focus-visible") && scene.reveal(id)}
>
  {@render children()}
</div>
