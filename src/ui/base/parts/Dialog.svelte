<script lang="ts">
  import { Dialog } from "bits-ui";
  import type { Snippet } from "svelte";
  import { messageOf } from "../../../model/refusal.ts";
  import { heldDraft } from "../drafts.ts";
  import { getLiveManager } from "../live.svelte.ts";
  import Button from "./Button.svelte";
  import "./dialog.css";

  interface Props {
    title: string;
    description?: string;
    /** The words on the button that does the thing. */
    action: string;
    danger?: boolean;
    /** If it throws, the dialog stays open and shows why. */
    onsubmit(): unknown;
    onclose(): void;
    children?: Snippet;
  }

  const { title, description, action, danger = false, onsubmit, onclose, children }: Props = $props();
  const { session } = getLiveManager().open;
  let isTyped = $state(false);
  let busy = $state(false);
  let problem = $state("");

  function oninput(event: Event): void {
    problem = "";
    // Ticks and choices give plain events.
    isTyped ||= event instanceof InputEvent;
  }

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await onsubmit();
      onclose();
    } catch (error) {
      problem = messageOf(error);
    } finally {
      busy = false;
    }
  }
</script>

<Dialog.Root open onOpenChange={onclose}>
  <Dialog.Portal>
    <Dialog.Overlay class="dialog-scrim" />
    <Dialog.Content class="dialog" preventScroll={false}>
      <!-- What is typed is handed over only on submitting, so until then it is a draft, and counts as unsaved work. -->
      <form onsubmit={submit} {oninput} {@attach isTyped && !busy && heldDraft(session, `the form “${title}”`)}>
        <Dialog.Title class="dialog-title">{title}</Dialog.Title>
        {#if description}<Dialog.Description class="dialog-description">{description}</Dialog.Description>{/if}
        {@render children?.()}
        <footer>
          {#if problem}<p role="alert">{problem}</p>{/if}
          <Button onclick={onclose}>Cancel</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} aria-busy={busy}>{action}</Button>
        </footer>
      </form>
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  form {
    display: grid;
    gap: var(--space-3);
  }

  p {
    flex-basis: 100%;
    color: var(--failed);
  }

  /* The buttons stay in sight where the fields have to scroll. */
  footer {
    position: sticky;
    bottom: calc(-1 * var(--dialog-padding));
    display: flex;
    flex-wrap: wrap;
    justify-content: end;
    gap: var(--space-2);
    margin: calc(var(--space-2) - var(--space-3)) 0 calc(-1 * var(--dialog-padding));
    padding: var(--space-3) 0 var(--dialog-padding);
    background: var(--surface-raised);
  }
</style>
