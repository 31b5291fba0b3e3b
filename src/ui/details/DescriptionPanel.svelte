<script lang="ts">
  import type { Node } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Panel from "../base/parts/Panel.svelte";

  const { node }: { node: Node } = $props();
  const live = getLiveSession();

  function describe(description: string): void {
    void attempt(() => live.session.edit({ kind: "describe", node: node.id, description }));
  }
</script>

<Panel title="Description">
  <textarea
    aria-label="Description of {node.name}"
    placeholder={live.readOnly ? "No description." : "Say what it holds, for whoever comes next."}
    rows="3"
    readonly={live.readOnly}
    value={node.description}
    oninput={({ currentTarget }) => describe(currentTarget.value)}></textarea>
</Panel>

<style>
  textarea {
    display: block;
    width: 100%;
    min-height: 60px;
    padding: var(--space-2) var(--space-3);
    border: 0;
    border-radius: 0 0 var(--radius-large) var(--radius-large);
    outline-offset: -2px;
    background: none;
    color: inherit;
    font: inherit;
    resize: none;
    field-sizing: content;
  }

  textarea::placeholder {
    color: var(--text-faint);
  }
</style>
