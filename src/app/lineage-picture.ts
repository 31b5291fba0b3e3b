import type { Analysis } from "../model/freshness/freshness.ts";
import type { NodeId } from "../model/workspace.ts";
import { cardsOf } from "../ui/graph/cards.ts";
import type { Layout } from "../ui/graph/layout.ts";
import { svgOf } from "../ui/graph/picture/svg.ts";
import { shapeOf, type Shape } from "../ui/graph/shape.ts";

/** The graph of just these nodes and their files, drawn as the screen would save it. */
export async function lineagePicture(
  analysis: Analysis,
  only: ReadonlySet<NodeId>,
  layOut: (shape: Shape) => Promise<Layout>,
): Promise<string> {
  return svgOf(await layOut(shapeOf(analysis, only)), cardsOf(analysis, null));
}
