<script lang="ts">
  import ChartColumnBig from "@lucide/svelte/icons/chart-column-big";
  import Hash from "@lucide/svelte/icons/hash";
  import Pencil from "@lucide/svelte/icons/pencil";
  import SlidersHorizontal from "@lucide/svelte/icons/sliders-horizontal";
  import Table2 from "@lucide/svelte/icons/table-2";
  import { tick } from "svelte";
  import { Refusal } from "../../model/refusal.ts";
  import { isBlock, type Embed } from "../../model/report/embed.ts";
  import { spell, type ParsedEmbed } from "../../model/report/syntax.ts";
  import { findByName } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { messages } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import EmbedDialog from "./EmbedDialog.svelte";
  import { partAtCursor, partsIn } from "./embed-assistance.ts";
  import { choicesFor, EMBED_KINDS, EmbedDraft, type EmbedKind } from "./embed-draft.svelte.ts";
  import type { ReportEditor } from "./report-editor.ts";
  import { asParagraph } from "./text-changes.ts";

  /** While the editor is out of sight, so are the buttons. */
  const { editor, isWriting }: { editor: ReportEditor; isWriting: boolean } = $props();
  const live = getLiveSession();

  const BUTTONS = {
    value: { word: "Value", icon: Hash },
    table: { word: "Table", icon: Table2 },
    chart: { word: "Chart", icon: ChartColumnBig },
    parameter: { word: "Parameter", icon: SlidersHorizontal },
  };

  let atCursor = $state.raw<ParsedEmbed>();
  let open = $state.raw<{ draft: EmbedDraft; edited?: { source: string; place: number } }>();

  $effect(() => {
    editor.onupdate = (state) => (atCursor = partAtCursor(state));
    atCursor = partAtCursor(editor.view.state);
    return () => (editor.onupdate = undefined);
  });

  /** Starts from what the report showed last before the cursor, or else from the end of the notebook. */
  function insert(kind: EmbedKind): void {
    const { state } = editor.view;
    const choices = choicesFor(live.analysis, kind);
    const first =
      partsIn(state)
        .filter(({ span }) => span.start <= state.selection.main.from)
        .map(({ embed }) => embed && findByName(live.workspace, embed.node))
        .findLast((node) => node && choices.includes(node)) ?? choices.at(-1);
    messages.withdraw("insert");
    if (!first) {
      const wayOut = kind === "parameter" ? "Add one in the notebook" : "Add a file or run a cell in the notebook";
      return messages.fail(`This workspace has no ${kind === "parameter" ? kind : "rows"} yet. ${wayOut}.`, "insert");
    }
    const draft = new EmbedDraft(live.session, kind);
    draft.choose(first.name);
    open = { draft };
  }

  /** `place` counts the embeds of the text. */
  export function edit({ embed, source }: ParsedEmbed, place: number): void {
    if (embed) open = { draft: new EmbedDraft(live.session, embed.kind, embed), edited: { source, place } };
  }

  function write(embed: Embed): void {
    live.session.assertWritable();
    const { state } = editor.view;
    if (open?.edited) {
      const part = partsIn(state)[open.edited.place];
      if (part?.source === open.edited.source) return editor.replace(part.span.start, part.span.end, spell(embed));
      throw new Refusal(
        "text-changed",
        `The report has changed meanwhile. Cancel, and choose the ${embed.kind} again.`,
      );
    }
    // Never into the middle of another embed.
    const outside = (at: number): number =>
      partsIn(state).find(({ span }) => span.start < at && at < span.end)?.span.end ?? at;
    const [from, to] = [outside(state.selection.main.from), outside(state.selection.main.to)];
    editor.replace(from, to, isBlock(embed) ? asParagraph(state.doc.toString(), from, to, spell(embed)) : spell(embed));
  }

  /** A dialog gives the focus back to what had it, and typing should go on. */
  function fromEditor(action: () => void): void {
    editor.view.focus();
    action();
  }

  async function close(): Promise<void> {
    open = undefined;
    await tick();
    if (isWriting) editor.view.focus();
  }
</script>

{#if isWriting}
  <div role="group" aria-label="Insert">
    <span aria-hidden="true">Insert</span>
    {#each EMBED_KINDS as kind (kind)}
      {const { word, icon } = BUTTONS[kind]}
      <Button variant="quiet" {icon} aria-label="Insert {kind}" onclick={() => fromEditor(() => insert(kind))}>
        {word}
      </Button>
    {/each}
    <Button
      variant="quiet"
      icon={Pencil}
      disabled={!atCursor?.embed}
      title="Edit the value, table or chart at the cursor"
      onclick={() => fromEditor(() => atCursor && edit(atCursor, partsIn(editor.view.state).indexOf(atCursor)))}
    >
      Edit…
    </Button>
  </div>
{/if}

{#each open ? [open] : [] as shown (shown)}
  <EmbedDialog
    title="{shown.edited ? 'Edit' : 'Insert'} {shown.draft.kind}"
    action={shown.edited ? "Apply" : "Insert"}
    draft={shown.draft}
    onsubmit={write}
    onclose={close}
  />
{/each}

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
  }

  span {
    padding: 0 var(--space-2) 0 var(--space-3);
    color: var(--text-faint);
    font-size: var(--text-sm);
  }

  @media (width < 560px) {
    div {
      display: contents;
    }

    span {
      display: none;
    }
  }
</style>
