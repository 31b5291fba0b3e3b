<script lang="ts">
  import { DropdownMenu } from "bits-ui";
  import type { Icon } from "./icon.ts";
  import { getMenuChoice } from "./menu-choice.ts";

  interface Props {
    label: string;
    icon: Icon;
    danger?: boolean;
    disabled?: boolean;
    onselect(): void;
  }

  const { label, icon: Leading, danger = false, disabled = false, onselect }: Props = $props();
  const choose = getMenuChoice();
</script>

<DropdownMenu.Item
  {disabled}
  textValue={label}
  onSelect={() => choose(onselect)}
  style={danger ? "color: var(--failed)" : undefined}
>
  <Leading size={14} />
  <span class="truncate">{label}</span>
</DropdownMenu.Item>
