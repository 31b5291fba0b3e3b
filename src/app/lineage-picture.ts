import type { Analysis } from "../model/freshness/freshness.ts";
import type { NodeId } from "../model/workspace.ts";
import { graphCardsOf } from "../ui/graph/drawing/cards.ts";
import type { GraphLayout } from "../ui/graph/drawing/layout.ts";
import { graphShapeOf, type GraphShape } from "../ui/graph/drawing/shape.ts";
import { svgOf } from "../ui/graph/picture/svg.ts";

/** The graph of just these nodes and their files, drawn as the screen would save it. */
export async function lineagePicture(
  analysis: Analysis,
  only: ReadonlySet<NodeId>,
  layOut: (shape: GraphShape) => Promise<GraphLayout>,
): Promise<string> {
  return svgOf(await layOut(graphShapeOf(analysis, only)), graphCardsOf(analysis, null));
}
