<script lang="ts">
  import { filesOf } from "../../model/kinds.ts";
  import type { SourceFile } from "../../model/recipe.ts";
  import { counted } from "../../model/wording.ts";
  import type { Node } from "../../model/workspace.ts";
  import Panel from "../base/parts/Panel.svelte";
  import { dateAndTime, fileSize } from "../base/parts/wording.ts";

  const { before, after }: { before: Node | undefined; after: Node | undefined } = $props();

  const holds = (node: Node | undefined, { sha256, name }: SourceFile): boolean =>
    filesOf(node).some((file) => file.sha256 === sha256 && file.name === name);

  const lines = $derived([
    ...filesOf(before).flatMap((file) => (holds(after, file) ? [] : [{ file, tag: "Removed" }])),
    ...filesOf(after).map((file) => ({ file, tag: holds(before, file) ? "Same" : "Added" })),
  ]);
</script>

<Panel title="Files" note={lines.every(({ tag }) => tag === "Same") ? "Not changed" : undefined}>
  <ul class="compare-list">
    {#each lines as { file, tag }, i (i)}
      <li>
        <span class={["compare-tag", tag.toLowerCase()]}>{tag}</span>
        {file.name}{file.sheet === null ? "" : `, sheet ${file.sheet}`}
        <small title="SHA-256 {file.sha256}">
          {counted(file.rowCount, "row")} · {fileSize(file.size)} · imported {dateAndTime(file.importedAt)}
        </small>
      </li>
    {/each}
  </ul>
</Panel>
