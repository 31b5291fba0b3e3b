<script lang="ts">
  const { before, now }: { before: string; now: string } = $props();
</script>

<dl>
  <dt class="text-muted">Before</dt>
  <dd>{before}</dd>
  <dt class="text-muted">Now</dt>
  <dd>{now}</dd>
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: var(--space-1) var(--space-4);
    margin: 0;
    padding: var(--space-3);
  }

  dd {
    margin: 0;
    font-weight: 500;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
