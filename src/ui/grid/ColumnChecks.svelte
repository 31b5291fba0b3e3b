<script lang="ts">
  import Tick from "@lucide/svelte/icons/check";
  import { addCheck, removeCheck } from "../../features/checks/edit-checks.ts";
  import type { Check, Rule } from "../../model/check.ts";
  import { columnsOfRule, findColumn } from "../../model/checks/reads.ts";
  import { isTableNode } from "../../model/kinds.ts";
  import { isNumericType } from "../../model/table.ts";
  import { findNode, type NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import Button from "../base/parts/Button.svelte";

  const { node, column, ondone }: { node: NodeId; column: string; ondone(): void } = $props();
  const live = getLiveSession();
  const holder = $derived(findNode(live.workspace, node));
  const hasTotal = $derived(isNumericType(findColumn(live.analysis, node, column)?.type ?? ""));

  function present(kind: Rule["kind"]): Check | undefined {
    const checks = isTableNode(holder) ? holder.checks : undefined;
    return checks?.find(({ rule }) => rule.kind === kind && columnsOfRule(rule).join("\0") === column);
  }

  function toggle(rule: Rule): void {
    const [check, id] = [present(rule.kind), node];
    void attempt(() => (check ? removeCheck(live.session, id, check.id) : addCheck(live.session, id, rule, "warn")));
    ondone();
  }

  function compose(kind: Rule["kind"]): void {
    const request = { node, kind, column };
    ondone();
    overlays.open("check-form", request);
  }
</script>

{#snippet switchFor(label: string, rule: Rule)}
  <Button icon={present(rule.kind) && Tick} aria-pressed={!!present(rule.kind)} onclick={() => toggle(rule)}>
    {label}
  </Button>
{/snippet}

{#if !live.readOnly && isTableNode(holder)}
  <div role="group" aria-label="Checks">
    <p aria-hidden="true">Check that it</p>
    {@render switchFor("Is not null", { kind: "not-null", column })}
    {@render switchFor("Is unique", { kind: "unique", columns: [column] })}
    <Button onclick={() => compose("accepted-values")}>Is one of…</Button>
    <Button onclick={() => compose("relationship")}>Exists in…</Button>
    {#if hasTotal}<Button class="wide" onclick={() => compose("totals-agree")}>Has the same total as…</Button>{/if}
  </div>
{/if}

<style>
  div {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 6px var(--space-2);
  }

  p,
  div > :global(.wide) {
    grid-column: 1 / -1;
  }

  p {
    color: var(--text-muted);
  }

  div > :global([aria-pressed="true"]) {
    border-color: var(--accent);
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
