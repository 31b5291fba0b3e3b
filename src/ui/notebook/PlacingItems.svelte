<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import Plus from "@lucide/svelte/icons/plus";
  import TextIcon from "@lucide/svelte/icons/text";
  import { cardsOf, type Card } from "../../model/cards.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import MenuItem from "../base/parts/MenuItem.svelte";
  import { getSelection } from "../base/selection.svelte.ts";
  import { moveCard, startCell, startNote } from "./commands.ts";

  const { card }: { card: Card } = $props();
  const live = getLiveSession();
  const { session } = live;
  const selection = getSelection();
  const cards = $derived(cardsOf(live.workspace));
</script>

<MenuItem icon={Plus} label="Add cell below" onselect={() => startCell(session, selection, { after: card.id })} />
<MenuItem icon={TextIcon} label="Add note above" onselect={() => startNote(session, { before: card.id })} />
<MenuItem icon={ArrowUp} label="Move up" disabled={cards[0] === card} onselect={() => moveCard(session, card, -1)} />
<MenuItem
  icon={ArrowDown}
  label="Move down"
  disabled={cards.at(-1) === card}
  onselect={() => moveCard(session, card, 1)}
/>
