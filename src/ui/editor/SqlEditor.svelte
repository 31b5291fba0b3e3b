<script lang="ts">
  import { untrack } from "svelte";
  import type { NodeId } from "../../model/workspace.ts";
  import { firstScreen } from "../base/first-screen.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import type { CellEditor, EditorHandlers } from "./cell-editor.ts";

  interface Props extends EditorHandlers {
    sql: string;
    /** Absent for a query outside the lineage, which sees all tables. */
    cell?: NodeId;
    label: string;
    readOnly: boolean;
    /** While false, the SQL shows as plain text, which costs next to nothing. */
    active: boolean;
    /** Asks for the keyboard. `onfocused` says when the editor has taken it. */
    wantsFocus: boolean;
    onfocused(): void;
  }

  const { sql, label, readOnly, active, wantsFocus, onfocused, onchange, onrun, onrunnext, cell }: Props = $props();
  const live = getLiveSession();
  const selection = getSelection();
  // Deriving it keeps an edit of the cell, which leaves its id alone, from setting the assistance up again.
  const id = $derived(cell);
  let editor = $state.raw<CellEditor>();

  $effect(() => {
    if (!active || editor) return;
    void attempt(async () => {
      await firstScreen;
      const { CellEditor } = await import("./cell-editor.ts");
      editor ??= new CellEditor(sql, { onchange, onrun, onrunnext });
    });
  });

  $effect(() => {
    const assisted = editor;
    if (!assisted) return;
    const around = { session: live.session, cell: id, goTo: (node: NodeId): void => selection.show(node) };
    void attempt(async () => assisted.extend((await import("./assistance.ts")).assistance(around)));
  });

  $effect(() => editor?.follow(sql));
  $effect(() => editor?.configure(label, readOnly));

  function show(parent: HTMLElement): (() => void) | undefined {
    const hide = editor?.show(parent);
    $effect(() => {
      if (!wantsFocus) return;
      editor?.focus();
      untrack(onfocused);
    });
    return hide;
  }
</script>

{#if active && editor}
  <div class="sql" {@attach show}></div>
{:else}
  <div class="sql plain">{`${sql}\n`}</div>
{/if}

<style>
  .sql {
    --gutter: 36px;

    background: var(--surface-sunken);
    font: 12.5px / 20px var(--font-mono);
    font-variant-ligatures: none;
  }

  .plain {
    padding: var(--space-2) var(--space-3) var(--space-2) var(--gutter);
    overflow-wrap: anywhere;
    white-space: break-spaces;
  }
</style>
