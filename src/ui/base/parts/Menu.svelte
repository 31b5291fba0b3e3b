<script lang="ts">
  import { DropdownMenu } from "bits-ui";
  import type { Snippet } from "svelte";
  import { setMenuChoice } from "./menu-choice.ts";

  interface Props {
    /** Renders the button that opens the menu, which must take these attributes. */
    trigger: Snippet<[Record<string, unknown>]>;
    align?: "start" | "end";
    onopen?(): void;
    children: Snippet;
  }

  const { trigger, align = "end", onopen, children }: Props = $props();

  let chosen: (() => void) | undefined;
  setMenuChoice((action) => (chosen = action));

  function onCloseAutoFocus(): void {
    if (chosen) queueMicrotask(chosen);
    chosen = undefined;
  }
</script>

<DropdownMenu.Root onOpenChange={(open) => open && onopen?.()}>
  <DropdownMenu.Trigger>
    {#snippet child({ props })}{@render trigger(props)}{/snippet}
  </DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <DropdownMenu.Content
      class="menu"
      {align}
      sideOffset={4}
      collisionPadding={8}
      preventScroll={false}
      {onCloseAutoFocus}
    >
      {@render children()}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>

<style>
  :global {
    .menu {
      z-index: var(--layer-popup);
      min-width: 200px;
      max-width: 340px;
      max-height: var(--bits-dropdown-menu-content-available-height);
      padding: var(--space-1);
      overflow-y: auto;
      border: 1px solid var(--border);
      border-radius: var(--radius-large);
      outline: none;
      background: var(--surface-raised);
      box-shadow: var(--shadow-large);
    }

    .menu [role^="menuitem"] {
      display: flex;
      align-items: center;
      gap: var(--space-2);
      height: var(--control-height);
      padding: 0 var(--space-2);
      border-radius: var(--radius);
      outline-offset: -2px;
      cursor: pointer;
    }

    .menu [data-highlighted] {
      background: var(--surface-hover);
    }

    .menu [data-disabled] {
      opacity: 0.5;
      cursor: default;
    }

    .menu [data-dropdown-menu-group-heading] {
      padding: var(--space-1) var(--space-2);
      color: var(--text-faint);
      font-size: var(--text-xs);
      font-weight: 550;
    }

    .menu hr {
      margin: var(--space-1) calc(-1 * var(--space-1));
      border: 0;
      border-top: 1px solid var(--border);
    }
  }
</style>
