<script lang="ts">
  import ClipboardList from "@lucide/svelte/icons/clipboard-list";
  import Copy from "@lucide/svelte/icons/copy";
  import FileInput from "@lucide/svelte/icons/file-input";
  import Funnel from "@lucide/svelte/icons/funnel";
  import { DropdownMenu } from "bits-ui";
  import type { Viewable } from "../../core/viewable.ts";
  import type { RowMarks } from "../../features/compare/moved/find-moved.ts";
  import { withFilter } from "../../features/tables/view/settings.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import MenuItem from "../base/parts/MenuItem.svelte";
  import { setMenuChoice } from "../base/parts/menu-choice.ts";
  import { addToReport } from "../base/reports.ts";
  import type { GridControl, Popup } from "./control.svelte.ts";
  import { copySelection } from "./copy.ts";
  import type { GridEditor } from "./editor.ts";
  import { earlierWords } from "./moved-words.ts";
  import { ask, QUESTIONS, questionsAbout } from "./questions.ts";

  interface Props {
    control: GridControl;
    viewable: Viewable;
    /** Its `row` counts in the view. `control.view.storedIndex(popup.row)` gives its rowid in the stored table. */
    popup: Popup;
    marks?: RowMarks;
    editor?: GridEditor;
  }

  const { control, viewable, popup, marks, editor }: Props = $props();
  const live = getLiveSession();
  const questions = $derived(questionsAbout(live, control, viewable, popup.column));

  setMenuChoice((action) => {
    action();
    control.closePopup();
  });

  async function whatItWas(among: RowMarks, { row, column }: Popup): Promise<string | undefined> {
    const mark = among.get(await control.view.storedIndex(row).catch(() => -1));
    if (mark === "added") return "In a new row";
    const value = mark?.get(column);
    if (value === undefined) return undefined;
    return `Was ${earlierWords(value, await control.view.valueAt(row, column), control.styles[column])}`;
  }

  async function addValue(): Promise<void> {
    const [{ node }, { row: shown, column }] = [viewable, popup];
    const row = await control.view.storedIndex(shown);
    if (node !== undefined) addToReport(live.session, { kind: "value", node, row, column });
  }

  async function filterToValue(): Promise<void> {
    const { view } = control;
    const { row, column } = popup;
    const [values] = await view.values({
      rows: { start: row, end: row + 1 },
      columns: { start: column, end: column + 1 },
    });
    await control.arrange((settings) =>
      withFilter(settings, view.stored.columns[column].name, { kind: "one-of", values }),
    );
  }
</script>

<DropdownMenu.Root open onOpenChange={() => control.closePopup()}>
  <DropdownMenu.Portal>
    <DropdownMenu.Content
      class="menu"
      aria-label="Value"
      align="start"
      customAnchor={popup.anchor}
      sideOffset={2}
      collisionPadding={8}
      preventScroll={false}
      onCloseAutoFocus={(event) => event.preventDefault()}
      oncontextmenu={(event) => event.preventDefault()}
    >
      {#await marks && whatItWas(marks, popup) then words}
        {#if words}<p class="fine-print">{words}</p>
          <hr />{/if}
      {/await}
      {@render editor?.valueItems?.(control)}
      {#each questions as kind (kind)}
        <MenuItem {...QUESTIONS[kind]} onselect={() => ask(live, kind, control, viewable, popup)} />
      {:else}
        {#if !viewable.excerpt}
          <MenuItem
            {...QUESTIONS.trace}
            label="To trace a value, make this query a cell first"
            disabled
            onselect={() => undefined}
          />
        {/if}
      {/each}
      {#if viewable.node !== undefined && !live.readOnly}
        <MenuItem label="Add to report…" icon={FileInput} onselect={() => attempt(addValue)} />
      {/if}
      {#if questions.length > 0 || !viewable.excerpt}<hr />{/if}
      <MenuItem label="Copy" icon={Copy} onselect={() => copySelection(control)} />
      <MenuItem label="Copy with column names" icon={ClipboardList} onselect={() => copySelection(control, true)} />
      <hr />
      <MenuItem label="Filter to this value" icon={Funnel} onselect={() => attempt(filterToValue)} />
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>

<style>
  p {
    padding: var(--space-1) var(--space-2);
    overflow-wrap: anywhere;
  }
</style>
