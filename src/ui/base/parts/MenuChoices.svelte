<script lang="ts" generics="Value extends string">
  import Check from "@lucide/svelte/icons/check";
  import { DropdownMenu } from "bits-ui";

  interface Props {
    heading: string;
    choices: readonly { value: Value; label: string }[];
    chosen: Value;
    onchoose(value: Value): void;
  }

  const { heading, choices, chosen, onchoose }: Props = $props();
</script>

<!-- The tick follows `chosen` alone, since a choice may be refused. -->
<DropdownMenu.RadioGroup bind:value={() => chosen, () => undefined}>
  <DropdownMenu.GroupHeading>{heading}</DropdownMenu.GroupHeading>
  {#each choices as { value, label } (value)}
    <DropdownMenu.RadioItem {value} textValue={label} onSelect={() => onchoose(value)}>
      <Check size={14} color="var(--accent)" opacity={value === chosen ? 1 : 0} />
      <span class="truncate">{label}</span>
    </DropdownMenu.RadioItem>
  {/each}
</DropdownMenu.RadioGroup>
