<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ListMinus from "@lucide/svelte/icons/list-minus";
  import ListPlus from "@lucide/svelte/icons/list-plus";
  import Minus from "@lucide/svelte/icons/minus";
  import Plus from "@lucide/svelte/icons/plus";
  import { likenessesOf, withRow, withRowRule, type Likeness } from "../../features/sources/settings/choices.ts";
  import type { FilePreview, SheetWindow } from "../../features/sources/settings/preview.ts";
  import { MAX_COLUMNS } from "../../features/sources/settings/range.ts";
  import { likenessText } from "../../model/reshaping.ts";
  import Button from "../base/parts/Button.svelte";
  import Menu from "../base/parts/Menu.svelte";
  import MenuItem from "../base/parts/MenuItem.svelte";
  import type { ImportDraft } from "./draft.svelte.ts";
  import type { ReadWindow } from "./sheet-windows.svelte.ts";

  interface Props {
    draft: ImportDraft;
    shown: FilePreview;
    file: number;
    row: number;
    read: ReadWindow;
  }

  const { draft, shown, file, row, read }: Props = $props();

  let held = $state.raw<SheetWindow & { row: number; read: ReadWindow }>();
  $effect(() => {
    const wanted = { row, read };
    // The grid reports a sheet that cannot be read.
    read({ firstRow: row, lastRow: row, firstColumn: 1, lastColumn: MAX_COLUMNS }).then(
      (window) => (held = { ...window, ...wanted }),
      () => undefined,
    );
  });

  const mark = $derived(
    held?.marks.find(({ firstColumn, lastColumn }) => firstColumn === 1 && lastColumn === MAX_COLUMNS),
  );
  const keep = $derived(mark?.tone === "left-out");
  const verb = $derived(keep ? "Keep" : "Leave out");
  /** The header and the range are moved, not kept or left out. */
  const isInBody = $derived(
    held?.row === row &&
      held.read === read &&
      held.cells.length > 0 &&
      row >= (shown.found?.firstRow ?? Infinity) &&
      mark?.tone !== "header" &&
      mark?.reason !== "outside-range",
  );

  function alone(): void {
    const { files, overrides } = draft.settings;
    const takesBack = !overrides.rowRules && files[file].chosenRows?.some((each) => each.row === row);
    draft.change((settings) => withRow(settings, file, row, takesBack ? undefined : keep));
  }

  function withAll(likeness: Likeness): void {
    draft.change((settings) => withRowRule(withRow(settings, file, row, undefined), { ...likeness, keep }));
  }
</script>

<Menu>
  {#snippet trigger(props)}
    <Button {...props} disabled={!isInBody}>{isInBody ? verb : "Leave out"} <ChevronDown size={14} /></Button>
  {/snippet}
  <MenuItem label="This row only" icon={keep ? Plus : Minus} onselect={alone} />
  {#each likenessesOf(held?.cells ?? [], shown, draft.settings.overrides) as likeness, index (index)}
    <MenuItem
      label="All rows {likenessText(likeness)}"
      icon={keep ? ListPlus : ListMinus}
      onselect={() => withAll(likeness)}
    />
  {/each}
</Menu>
