<script lang="ts">
  import { getLiveSession } from "../base/live.svelte.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import LineageGraph from "./LineageGraph.svelte";

  const live = getLiveSession();
  const selection = getSelection();
</script>

<LineageGraph analysis={live.analysis} task={live.task} selected={selection.id} onselect={selection.show} />
