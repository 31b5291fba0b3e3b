<script lang="ts">
  import { mergeProps, Tooltip } from "bits-ui";
  import type { HTMLButtonAttributes } from "svelte/elements";
  import Button from "./Button.svelte";
  import type { Icon } from "./icon.ts";

  interface Props extends Omit<HTMLButtonAttributes, "children"> {
    icon: Icon;
    /** The button's name, and its tooltip unless `tip` gives another. */
    label: string;
    tip?: string;
  }

  const { icon, label, tip, ...rest }: Props = $props();
</script>

<Tooltip.Provider delayDuration={450} disableHoverableContent ignoreNonKeyboardFocus>
  <Tooltip.Root>
    <Tooltip.Trigger>
      {#snippet child({ props })}
        <Button variant="quiet" {icon} aria-label={label} {...mergeProps(props, rest)} />
      {/snippet}
    </Tooltip.Trigger>
    <Tooltip.Portal>
      <Tooltip.Content class="tooltip" side="bottom" sideOffset={6} collisionPadding={8}>
        {tip ?? label}
      </Tooltip.Content>
    </Tooltip.Portal>
  </Tooltip.Root>
</Tooltip.Provider>

<style>
  :global(.tooltip) {
    z-index: var(--layer-popup);
    max-width: 280px;
    padding: var(--space-1) var(--space-2);
    border-radius: var(--radius-small);
    background: var(--text);
    color: var(--surface);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
