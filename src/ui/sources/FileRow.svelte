<script lang="ts">
  import FileSpreadsheet from "@lucide/svelte/icons/file-spreadsheet";
  import X from "@lucide/svelte/icons/x";
  import type { SourceFile } from "../../model/recipe.ts";
  import { counted } from "../../model/wording.ts";
  import type { Source } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import IconButton from "../base/parts/IconButton.svelte";
  import { dateAndTime, fileSize } from "../base/parts/wording.ts";
  import { showWorkbook } from "../base/workbook.ts";
  import FileLink from "./FileLink.svelte";
  import { hasFileHandles } from "./links.svelte.ts";

  const { source, file, hasHash = false }: { source: Source; file: SourceFile; hasHash?: boolean } = $props();
  const live = getLiveSession();
</script>

<div class="file fine-print text-faint">
  <FileSpreadsheet size={14} />
  <dl>
    <div>
      <dt class="visually-hidden">File</dt>
      <dd class="name">{file.name}</dd>
    </div>
    {#if file.sheet !== null}<div>
        <dt>Sheet</dt>
        <dd>{file.sheet}</dd>
      </div>{/if}
    {#if source.files.length > 1}<div>
        <dt class="visually-hidden">Rows</dt>
        <dd>{counted(file.rowCount, "row")}</dd>
      </div>{/if}
    <div>
      <dt class="visually-hidden">Size</dt>
      <dd>{fileSize(file.size)}</dd>
    </div>
    <!-- The whole hash is there to be copied, and only its start shows. -->
    {#if hasHash}<div>
        <dt>SHA-256</dt>
        <dd class="hash truncate" title={file.sha256}>{file.sha256}</dd>
      </div>{/if}
    {#if file.trimmedFrom}<div>
        <dt>Values copied from</dt>
        {#if hasHash}
          <dd class="hash truncate" title="The workbook with the SHA-256 {file.trimmedFrom}">{file.trimmedFrom}</dd>
        {:else}<dd>the sender's workbook</dd>{/if}
      </div>{/if}
    <div>
      <dt>Imported</dt>
      <dd><time datetime={file.importedAt}>{dateAndTime(file.importedAt)}</time></dd>
    </div>
  </dl>
  {#if file.sheet !== null}
    <button
      type="button"
      class="open"
      aria-label="Open workbook {file.name}"
      onclick={() => showWorkbook(live, file.sha256, { sheet: file.sheet ?? undefined })}
    >
      Open workbook
    </button>
  {/if}
  {#if !live.readOnly}
    <div class="tools">
      {#if hasFileHandles()}<FileLink source={source.id} {file} />{/if}
      {#if source.files.some(({ sha256 }) => sha256 !== file.sha256)}
        <IconButton
          icon={X}
          label="Remove {file.name}"
          onclick={() => overlays.open("remove-file", { source: source.id, file })}
        />
      {/if}
    </div>
  {/if}
</div>

<style>
  .file {
    display: flex;
    gap: 11px;
    padding: 0 var(--space-3) var(--space-2) 11px;
  }

  .file > :global(svg) {
    margin-top: 2px;
  }

  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 2px var(--space-4);
    flex: 1;
    min-width: 0;
  }

  dl > div {
    display: flex;
    align-items: baseline;
    gap: var(--space-1);
  }

  dd {
    color: var(--text-muted);
    overflow-wrap: anywhere;
  }

  .name {
    color: var(--text);
    font-weight: 500;
  }

  .hash {
    width: 9.1ch;
    font: var(--text-xs) var(--font-mono);
    user-select: all;
  }

  .open {
    flex: none;
    align-self: start;
    height: 24px;
    margin-block: -4px;
    padding: 0;
    color: var(--accent);
  }

  .open:hover {
    text-decoration: underline;
  }

  .tools {
    --control-height: 24px;
    display: flex;
    flex: none;
    align-items: center;
    align-self: start;
    gap: 2px;
    margin: -4px -4px -4px 0;
  }
</style>
