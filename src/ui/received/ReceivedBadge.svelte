<script lang="ts">
  import Inbox from "@lucide/svelte/icons/inbox";
  import { MARK_WORDS, type SenderMark } from "../../model/received.ts";

  const { mark }: { mark: SenderMark } = $props();
</script>

<span title={MARK_WORDS[mark].meaning}><Inbox size={12} />{MARK_WORDS[mark].word}</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: var(--space-1);
    margin-left: var(--space-1);
    padding: 1px 7px;
    border: 1px dashed var(--border-strong);
    border-radius: 10px;
    color: var(--text-muted);
    font-size: var(--text-xs);
  }
</style>
