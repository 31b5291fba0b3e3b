<script lang="ts">
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";

  interface Props {
    label: string;
    value: string;
    placeholder?: string;
    onwrite(text: string): void;
  }

  const { label, value, placeholder, onwrite }: Props = $props();
  const live = getLiveSession();
</script>

<textarea
  aria-label={label}
  placeholder={live.readOnly ? "Not written." : placeholder}
  rows={value.split("\n").length}
  readonly={live.readOnly}
  {value}
  oninput={({ currentTarget }) => attempt(() => onwrite(currentTarget.value))}></textarea>

<style>
  textarea {
    display: block;
    width: 100%;
    min-width: 0;
    padding: 4px var(--space-2);
    border-radius: var(--radius);
    resize: none;
    field-sizing: content;
  }

  @supports not (field-sizing: content) {
    textarea {
      min-height: 48px;
      resize: vertical;
    }
  }

  textarea::placeholder {
    color: var(--text-faint);
  }
</style>
