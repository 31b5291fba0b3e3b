<script lang="ts">
  import type { HTMLButtonAttributes } from "svelte/elements";
  import type { Icon } from "./icon.ts";

  interface Props extends HTMLButtonAttributes {
    variant?: "plain" | "primary" | "quiet" | "danger";
    icon?: Icon;
  }

  const { variant = "plain", icon: Leading, children, class: extra, ...rest }: Props = $props();
</script>

<button type="button" {...rest} class={["button", variant, extra, { square: !children }]}>
  {#if Leading}<Leading size={children ? 14 : 15} />{/if}
  {@render children?.()}
</button>

<style>
  .button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: var(--control-height);
    padding: 0 10px;
    border: 1px solid transparent;
    border-radius: var(--radius);
    font-weight: 500;
    white-space: nowrap;
  }

  .square {
    width: var(--control-height);
    padding: 0;
  }

  .plain {
    border-color: var(--border-strong);
    background: var(--surface);
    box-shadow: var(--shadow-small);
  }

  .quiet {
    color: var(--text-muted);
  }

  :is(.plain, .quiet):is(:hover:enabled, [aria-expanded="true"]) {
    background: var(--surface-hover);
    color: var(--text);
  }

  .primary {
    background: var(--accent);
    color: var(--on-accent);
  }

  .primary:hover:enabled {
    background: var(--accent-hover);
  }

  .danger {
    background: var(--failed);
    color: var(--on-accent);
  }

  .button:is(:disabled, [aria-disabled="true"]) {
    opacity: 0.5;
    cursor: default;
  }
</style>
