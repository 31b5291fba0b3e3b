<script lang="ts">
  import ArrowDownToLine from "@lucide/svelte/icons/arrow-down-to-line";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import Merge from "@lucide/svelte/icons/merge";
  import Rows3 from "@lucide/svelte/icons/rows-3";
  import { columnLabel, periodsLike } from "../../features/sources/settings/choices.ts";
  import type { RecipeColumn } from "../../model/recipe.ts";
  import Button from "../base/parts/Button.svelte";
  import Menu from "../base/parts/Menu.svelte";
  import MenuItem from "../base/parts/MenuItem.svelte";
  import type { ImportDraft } from "./draft.svelte.ts";

  const { draft, file, column, onmerge }: { draft: ImportDraft; file: number; column: RecipeColumn; onmerge(): void } =
    $props();

  const { fillDown = [], unpivot = [] } = $derived(draft.settings.overrides);
  const files = $derived(draft.preview?.files ?? []);
  const label = $derived(columnLabel(column));
  /** A column that unpivoting makes is in no file. */
  const isMade = $derived(
    unpivot.length > 0 && !files.some(({ columns }) => columns.some((each) => each.label === label)),
  );
</script>

<Menu>
  {#snippet trigger(props)}
    <Button
      {...props}
      variant="quiet"
      icon={Ellipsis}
      aria-label="More for {column.name}"
      disabled={isMade || !draft.preview}
    />
  {/snippet}
  {const periods = $derived(periodsLike(column, files[file]))}
  <MenuItem
    label="Fill labels down"
    icon={ArrowDownToLine}
    disabled={fillDown.includes(label)}
    onselect={() => draft.override({ fillDown: [...fillDown, label] })}
  />
  <MenuItem label="Merge into another column…" icon={Merge} onselect={onmerge} />
  {#if periods.length > 0}
    <MenuItem
      label="Unpivot {periods[0]}{periods.length > 1 ? ` to ${periods.at(-1)}` : ''}"
      icon={Rows3}
      onselect={() => draft.override({ unpivot: [...unpivot, ...periods] })}
    />
  {/if}
</Menu>
