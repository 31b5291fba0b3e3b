<script lang="ts">
  import SunMoon from "@lucide/svelte/icons/sun-moon";
  import IconButton from "../base/parts/IconButton.svelte";
  import Menu from "../base/parts/Menu.svelte";
  import MenuChoices from "../base/parts/MenuChoices.svelte";
  import { chooseTheme, theme, THEMES } from "../base/theme.svelte.ts";

  $effect.pre(() => {
    if (theme.chosen === "system") delete document.documentElement.dataset.theme;
    else document.documentElement.dataset.theme = theme.chosen;
  });
</script>

<Menu>
  {#snippet trigger(props)}<IconButton icon={SunMoon} label="Theme" {...props} />{/snippet}
  <MenuChoices heading="Theme" choices={THEMES} chosen={theme.chosen} onchoose={chooseTheme} />
</Menu>
