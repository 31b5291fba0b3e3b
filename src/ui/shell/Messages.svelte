<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import Info from "@lucide/svelte/icons/info";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import Undo from "@lucide/svelte/icons/undo-2";
  import X from "@lucide/svelte/icons/x";
  import { on } from "svelte/events";
  import { isolateRuns } from "../../model/bidi.ts";
  import { messages, NOT_LOADED, type ScreenMessage } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import RecoveryLink from "../base/parts/RecoveryLink.svelte";

  // Vite tells of every `import()` that fails before its caller hears, who then shows these words and not the browser's.
  $effect(() => on(window, "vite:preloadError", ({ payload }) => (payload.message = NOT_LOADED)));

  function dismiss(message: ScreenMessage): void {
    if (message.ondismiss) message.ondismiss();
    else messages.dismiss(message);
  }

  function takeBack(message: ScreenMessage): void {
    messages.dismiss(message);
    message.undo?.();
  }
</script>

<aside aria-label="Messages">
  {#each messages.shown as message (message)}
    <div class="message">
      {#if message.kind === "error"}
        <CircleAlert size={16} color="var(--failed)" />
        <p role="alert">
          {isolateRuns(message.text)}
          {#if message.recoverable}<RecoveryLink>Open the recovery page</RecoveryLink>{/if}
        </p>
        {#if message.text === NOT_LOADED}<Button onclick={() => location.reload()}>Reload</Button>{/if}
      {:else if message.kind === "report"}
        <Info size={16} color="var(--accent)" />
        <div class="report" role="status" aria-label="Import report">
          <strong>{isolateRuns(message.text)}</strong>
          <ul>
            {#each message.details ?? [] as detail, index (index)}<li>{isolateRuns(detail)}</li>{/each}
          </ul>
        </div>
      {:else if message.kind === "undoable"}
        <Check size={16} color="var(--text-muted)" />
        <p role="status">{isolateRuns(message.text)}</p>
        <Button onclick={() => takeBack(message)}>Undo</Button>
      {:else if message.kind === "removed"}
        <Undo size={16} color="var(--text-muted)" />
        <p role="status">{isolateRuns(message.text)}</p>
        <Button onclick={() => message.undo?.()}>Bring back</Button>
      {:else if message.link}
        <Check size={16} color="var(--fresh)" />
        <p role="status">
          {isolateRuns(message.text)}
          <a href={message.link.href} onclick={() => setTimeout(() => messages.dismiss(message))}>
            {message.link.label}
          </a>
        </p>
      {:else}
        <LoaderCircle size={16} color="var(--running)" class="spin" />
        <p role="status">{isolateRuns(message.text)}</p>
        {#if message.cancel}<Button onclick={message.cancel}>Cancel</Button>{/if}
      {/if}
      {#if message.kind !== "busy"}
        <Button variant="quiet" icon={X} aria-label="Dismiss" onclick={() => dismiss(message)} />
      {/if}
    </div>
  {/each}
  <p class="visually-hidden" aria-live="polite">{messages.spoken}</p>
</aside>

<style>
  aside {
    position: fixed;
    right: 0;
    /* Clear of the graph's zoom buttons. */
    bottom: 80px;
    z-index: var(--layer-overlay);
    display: grid;
    gap: var(--space-2);
    max-height: 80vh;
  }

  aside:has(.message) {
    width: min(460px, 100vw);
    overflow-y: auto;
    padding: var(--space-5) var(--space-3) var(--space-5) var(--space-5);
  }

  .message {
    display: flex;
    gap: var(--space-2);
    padding: var(--space-2) var(--space-2) var(--space-2) var(--space-3);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-large);
    background: var(--surface-raised);
    box-shadow: var(--shadow-large);
  }

  .message > :global(svg) {
    margin-top: 6px;
  }

  a {
    color: var(--accent);
  }

  ul {
    display: grid;
    gap: var(--space-1);
    margin: var(--space-1) 0 0;
    padding-left: var(--space-4);
    color: var(--text-muted);
  }

  .report,
  .message p {
    flex: 1;
    padding: 5px 0;
    overflow-wrap: anywhere;
  }
</style>
