<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Snippet } from "svelte";
  import type { HTMLAttributes } from "svelte/elements";
  import Button from "./Button.svelte";

  interface Props extends HTMLAttributes<HTMLElement> {
    title: string;
    /** Narrower, and under the other sheet where both are open. */
    beneath?: boolean;
    onclose(): void;
    beforeTitle?: Snippet;
    /** They lie in a padded column that scrolls. */
    children: Snippet;
  }

  const { title, beneath = false, onclose, beforeTitle, children, ...attributes }: Props = $props();
  const id = $props.id();
  let sheet = $state<HTMLElement>();
  $effect(() => sheet?.focus({ preventScroll: true }));

  function onkeydown(event: KeyboardEvent): void {
    // A field or a menu has the first call on Escape. The body has the focus when a button in here has gone.
    const isOurs = event.target === document.body ? !beneath : sheet?.contains(event.target as Node);
    if (event.key !== "Escape" || event.defaultPrevented || !isOurs) return;
    event.preventDefault();
    onclose();
  }
</script>

<svelte:window {onkeydown} />

<aside {...attributes} class={{ beneath }} aria-labelledby={id} tabindex="-1" bind:this={sheet}>
  <div class="head flex-row">
    {@render beforeTitle?.()}
    <h2 {id} class="truncate">{title}</h2>
    <Button variant="quiet" icon={X} aria-label="Close" title="Close (Esc)" onclick={onclose} />
  </div>
  <div class="body">{@render children()}</div>
</aside>

<style>
  aside {
    position: fixed;
    /* Below the top bar, which keeps its progress and Cancel in reach. */
    inset: 48px 0 0 auto;
    z-index: calc(var(--layer-overlay) - 1);
    display: flex;
    flex-direction: column;
    width: min(100vw, max(720px, 60vw), 1080px);
    border-left: 1px solid var(--border-strong);
    outline: none;
    background: var(--canvas);
    box-shadow: -12px 0 32px -12px var(--shadow-colour);
    animation: enter 0.14s ease-out;
  }

  .beneath {
    z-index: calc(var(--layer-overlay) - 2);
    width: min(100vw, 680px);
  }

  /* The top bar wraps here, so the sheet covers it. */
  @media (width < 900px) {
    aside {
      top: 0;
    }
  }

  @keyframes enter {
    from {
      translate: 24px;
    }
  }

  .head {
    flex: none;
    height: 44px;
    padding: 0 var(--space-3) 0 var(--space-5);
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }

  h2 {
    flex: 1;
  }

  .body {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: var(--space-4);
    min-height: 0;
    padding: 20px var(--space-5) var(--space-6);
    overflow-y: auto;
    overscroll-behavior: contain;

    > :global(*) {
      flex-shrink: 0;
    }
  }
</style>
