<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import KeyRound from "@lucide/svelte/icons/key-round";
  import RotateCcw from "@lucide/svelte/icons/rotate-ccw";
  import Rows3 from "@lucide/svelte/icons/rows-3";
  import { DropdownMenu } from "bits-ui";
  import Button from "../base/parts/Button.svelte";
  import Menu from "../base/parts/Menu.svelte";
  import MenuItem from "../base/parts/MenuItem.svelte";

  interface Props {
    offered: string[];
    ticked: readonly string[];
    /** Null compares whole rows, and undefined leaves the choice to Whence. */
    onchoose(key: string[] | null | undefined): void;
  }

  const { offered, ticked, onchoose }: Props = $props();

  function tick(column: string, isTicked: boolean): void {
    const key = offered.filter((name) => (name === column ? isTicked : ticked.includes(name)));
    onchoose(key.length > 0 ? key : null);
  }
</script>

<Menu>
  {#snippet trigger(props)}<Button icon={KeyRound} {...props}>Change key</Button>{/snippet}
  <DropdownMenu.Group>
    <DropdownMenu.GroupHeading>Match rows by</DropdownMenu.GroupHeading>
    {#each offered as column (column)}
      <DropdownMenu.CheckboxItem
        closeOnSelect={false}
        textValue={column}
        bind:checked={() => ticked.includes(column), (isTicked) => tick(column, isTicked)}
      >
        <Check size={14} color="var(--accent)" opacity={ticked.includes(column) ? 1 : 0} />
        <span class="truncate">{column}</span>
      </DropdownMenu.CheckboxItem>
    {/each}
  </DropdownMenu.Group>
  <hr />
  <MenuItem icon={Rows3} label="No key: whole rows" onselect={() => onchoose(null)} />
  <MenuItem icon={RotateCcw} label="The grain, or a detected key" onselect={() => onchoose(undefined)} />
</Menu>
