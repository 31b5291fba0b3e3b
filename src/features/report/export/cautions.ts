import { noticesOf, tableOf, type TableNode } from "../../../model/kinds.ts";
import { trustIn } from "../../../model/received.ts";
import { linkTo, type ReportBasis } from "./basis.ts";
import { joined, list, type Block, type Line } from "./blocks.ts";
import { findingInWords, ruleInWords } from "./checks.ts";

const UNPASSED = {
  failed: "A check failed",
  error: "A check could not be evaluated",
  pending: "A check has not been evaluated",
};

/** What a reader has to know before the figures, and would miss in the appendix. */
export function cautions({ analysis: { workspace, outcomes }, steps }: ReportBasis): Block[] {
  const about = (title: string, applies: (node: TableNode) => boolean | undefined, meaning: string): Line[] => {
    const nodes = steps.map(({ node }) => node).filter(applies);
    if (nodes.length === 0) return [];
    return [[{ kind: "strong", text: title }, ": ", ...joined(nodes.map(linkTo)), `. ${meaning}`]];
  };
  const unpassed = steps.flatMap(({ node, checks }) =>
    checks.flatMap((judged): Line[] => {
      const { state } = judged.verdict;
      if (state === "passed") return [];
      const what = `: “${ruleInWords(workspace, judged)}”.${findingInWords(judged)}`;
      return [[{ kind: "strong", text: UNPASSED[state] }, " on ", linkTo(node), what]];
    }),
  );
  const blocks = list([
    ...unpassed,
    ...about(
      "A file's own total does not match its rows",
      (node) => noticesOf(node).some(({ code }) => code === "total-differs"),
      "Rows may be missing.",
    ),
    ...about(
      "Rows are in more than one file",
      (node) => noticesOf(node).some(({ code }) => code === "rows-overlap"),
      "Each copy was loaded.",
    ),
    ...about(
      "Not repeatable",
      ({ id }) => outcomes[id]?.result?.repeatable === false,
      "The SQL uses randomness, so another run may give other figures.",
    ),
    ...about(
      "Received and not rerun",
      (node) => !trustIn(tableOf(node, outcomes)).isOwn,
      "These results came from someone else's workspace, and were not computed again for this report.",
    ),
    ...about(
      "Other rows than the sender's",
      ({ id }) => outcomes[id]?.differed,
      "Computing these again gave a different result from the one that was received.",
    ),
  ]);
  return blocks.length > 0 ? [{ kind: "section", role: "caution", title: "Read this first", blocks }] : [];
}
