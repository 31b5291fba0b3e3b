<script lang="ts">
  import { onMount, untrack } from "svelte";
  import { firstScreen } from "../base/first-screen.ts";
  import { getLiveManager, setLiveSession, type LiveSession } from "../base/live.svelte.ts";
  import Pane from "../base/parts/Pane.svelte";
  import { route } from "../base/route.svelte.ts";
  import { Selection, setSelection } from "../base/selection.svelte.ts";
  import { takeDrop, takeFiles } from "../bring-in/files.ts";
  import ChecksHost from "../checks/ChecksHost.svelte";
  import Notebook from "../notebook/Notebook.svelte";
  import AddToReportHost from "../report/AddToReportHost.svelte";
  import QuestionHost from "../sources/QuestionHost.svelte";
  import InquiryHost from "../trace/InquiryHost.svelte";
  import VerifyHost from "../verify/VerifyHost.svelte";
  import DropZone from "./DropZone.svelte";
  import Overlays from "./Overlays.svelte";
  import Pages from "./Pages.svelte";
  import PasteZone from "./PasteZone.svelte";
  import Split from "./Split.svelte";
  import { followLaunches } from "./launched-files.ts";

  const props: { live: LiveSession } = $props();
  const live = setLiveSession(untrack(() => props.live));
  const { manager } = getLiveManager();
  const selection = setSelection(new Selection());
  const graph = firstScreen.then(() => import("../graph/LineageGraph.svelte"));
  onMount(() => followLaunches((files) => takeFiles(manager, files, selection.show)));
</script>

<Pages>
  <Split label="Width of the notebook">
    {#snippet left()}<Notebook />{/snippet}
    {#snippet right()}
      <Pane label="Lineage graph" title="Lineage">
        {#await graph then { default: LineageGraph }}
          <LineageGraph analysis={live.analysis} task={live.task} selected={selection.id} onselect={selection.show} />
        {:catch}
          <p role="alert">The graph could not be loaded. Reload the page.</p>
        {/await}
      </Pane>
    {/snippet}
  </Split>
</Pages>
<!-- These answer from the present rows. A past run brings a side sheet of its own. -->
{#if !route.showsPast}<InquiryHost /><ChecksHost />{/if}
<VerifyHost />
<Overlays />
<DropZone ondrop={(files, folders, source) => takeDrop(manager, files, folders, selection.show, source)} />
<PasteZone onpaste={(files) => takeFiles(manager, files, selection.show)} />
<QuestionHost />
<AddToReportHost />

<style>
  p {
    padding: var(--space-4);
    color: var(--failed);
  }
</style>
