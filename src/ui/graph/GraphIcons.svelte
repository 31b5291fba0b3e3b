<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Inbox from "@lucide/svelte/icons/inbox";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import { KIND_LOOKS } from "../base/parts/kinds.ts";
  import { STATES } from "../base/parts/states.ts";
  import { CHECK_LOOKS } from "./drawing/checks-line.ts";

  const { prefix }: { prefix: string } = $props();
  const ICONS = {
    ...Object.fromEntries(Object.entries(STATES).map(([state, { icon }]) => [state, icon])),
    ...Object.fromEntries(CHECK_LOOKS.map(({ tone, icon }) => [`check-${tone}`, icon])),
    ...Object.fromEntries(Object.entries(KIND_LOOKS).map(([kind, { icon }]) => [kind, icon])),
    mark: Inbox,
    open: ChevronDown,
    notice: TriangleAlert,
  };
</script>

<!-- Nodes point to these, so that a change of state sets one attribute and builds no component. -->
<svg class="visually-hidden" aria-hidden="true">
  {#each Object.entries(ICONS) as [name, Icon] (name)}
    <symbol id="{prefix}-{name}" viewBox="0 0 24 24"><Icon size={24} /></symbol>
  {/each}
</svg>
