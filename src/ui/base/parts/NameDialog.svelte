<script lang="ts">
  import Dialog from "./Dialog.svelte";

  interface Props {
    title: string;
    description?: string;
    action: string;
    name: string;
    onsubmit(name: string): unknown;
    onclose(): void;
  }

  let { title, description, action, name, onsubmit, onclose }: Props = $props();
</script>

<Dialog {title} {description} {action} onsubmit={() => onsubmit(name.trim())} {onclose}>
  <label>Name <input bind:value={name} autocomplete="off" onfocus={(event) => event.currentTarget.select()} /></label>
</Dialog>

<style>
  label {
    display: grid;
    gap: var(--space-1);
    color: var(--text-muted);
  }

  input {
    height: 32px;
    padding: 0 var(--space-2);
    border-radius: var(--radius);
    outline-offset: -1px;
  }
</style>
