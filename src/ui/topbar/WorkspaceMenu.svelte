<script lang="ts">
  import BadgeCheck from "@lucide/svelte/icons/badge-check";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Copy from "@lucide/svelte/icons/copy";
  import FileSpreadsheet from "@lucide/svelte/icons/file-spreadsheet";
  import FolderCheck from "@lucide/svelte/icons/folder-check";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import HardDrive from "@lucide/svelte/icons/hard-drive";
  import Hash from "@lucide/svelte/icons/hash";
  import PackageOpen from "@lucide/svelte/icons/package-open";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Plus from "@lucide/svelte/icons/plus";
  import Scale from "@lucide/svelte/icons/scale";
  import Trash from "@lucide/svelte/icons/trash";
  import { getLiveManager } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Menu from "../base/parts/Menu.svelte";
  import MenuChoices from "../base/parts/MenuChoices.svelte";
  import MenuItem from "../base/parts/MenuItem.svelte";
  import { pickBundle } from "../bring-in/files.ts";
  import { hasFolders, leaveFolder, pickFolder } from "../folder/pick.ts";
  import { copyWorkspace, separatorsCommand, switchWorkspace } from "../workspaces/commands.ts";

  const live = getLiveManager();
  const { manager } = live;
  const { workspace, readOnly, session, folder } = $derived(live.open);
  const separators = $derived(separatorsCommand(live.open));
  const choices = $derived(
    live.workspaces
      .map(({ id, name }) => ({ value: id, label: name }))
      .sort((a, b) => a.label.localeCompare(b.label, undefined, { numeric: true })),
  );
</script>

<Menu align="start" onopen={() => attempt(() => manager.refresh())}>
  {#snippet trigger(props)}
    <Button variant="quiet" aria-label="Workspace: {workspace.name}" {...props}>
      <span class="truncate">{workspace.name}</span><ChevronDown size={14} />
    </Button>
  {/snippet}
  <MenuChoices
    heading="Workspaces in this browser"
    {choices}
    chosen={session.id}
    onchoose={(id) => switchWorkspace(manager, id)}
  />
  <hr />
  <MenuItem icon={Plus} label="New workspace…" onselect={() => overlays.open("workspace", { action: "new" })} />
  <MenuItem icon={FolderOpen} label="Open bundle…" onselect={() => pickBundle(manager)} />
  {#if hasFolders()}
    <MenuItem icon={FolderOpen} label="Open a folder…" onselect={() => pickFolder(manager, "openFrom")} />
  {/if}
  <hr />
  {#if folder}
    <MenuItem
      icon={FolderCheck}
      label="Stop keeping in the folder"
      disabled={readOnly}
      onselect={() => leaveFolder(session)}
    />
  {:else if hasFolders()}
    <MenuItem
      icon={FolderCheck}
      label="Keep in a folder…"
      disabled={readOnly}
      onselect={() => pickFolder(manager, "keepIn")}
    />
  {/if}
  <MenuItem icon={FileSpreadsheet} label="Save cells as a workbook…" onselect={() => overlays.open("save-workbook")} />
  <MenuItem icon={BadgeCheck} label="Verify from the original files" onselect={() => overlays.open("verify")} />
  <MenuItem icon={HardDrive} label="Storage…" onselect={() => overlays.open("storage")} />
  <MenuItem icon={PackageOpen} label="Other tools…" onselect={() => overlays.open("handover")} />
  <hr />
  <MenuItem
    icon={Pencil}
    label="Rename…"
    disabled={readOnly}
    onselect={() => overlays.open("workspace", { action: "rename" })}
  />
  <MenuItem icon={Hash} label={separators.label} disabled={readOnly} onselect={() => attempt(separators.run)} />
  <MenuItem icon={Copy} label="Duplicate" onselect={() => copyWorkspace(manager)} />
  <MenuItem
    icon={Trash}
    label="Delete…"
    danger
    disabled={readOnly}
    onselect={() => overlays.open("workspace", { action: "delete" })}
  />
  <hr />
  <MenuItem icon={Scale} label="Third-party licences" onselect={() => window.open("third-party-notices.txt")} />
</Menu>

<style>
  span {
    max-width: clamp(100px, 30vw - 200px, 22vw);
    color: var(--text);
  }
</style>
