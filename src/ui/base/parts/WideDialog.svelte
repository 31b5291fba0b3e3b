<script lang="ts">
  import { Dialog } from "bits-ui";
  import type { Snippet } from "svelte";
  import "./dialog.css";

  /** A dialog that is no form, and brings its own buttons. */
  interface Props extends Pick<Dialog.ContentProps, "interactOutsideBehavior"> {
    title: string;
    description: string;
    /** In pixels. */
    width: number;
    onclose(): void;
    children: Snippet;
  }

  const { title, description, width, interactOutsideBehavior = "close", onclose, children }: Props = $props();
</script>

<Dialog.Root open onOpenChange={onclose}>
  <Dialog.Portal>
    <Dialog.Overlay class="dialog-scrim" />
    <Dialog.Content
      class="dialog wide-dialog"
      style="--width: {width}px"
      preventScroll={false}
      {interactOutsideBehavior}
    >
      <Dialog.Title class="dialog-title">{title}</Dialog.Title>
      <Dialog.Description class="dialog-description">{description}</Dialog.Description>
      {@render children()}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  :global(.dialog.wide-dialog) {
    top: 10vh;
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
    width: min(var(--width), 100vw - var(--space-6));
    max-height: 80vh;
  }
</style>
