import type { Analysis } from "../model/freshness/freshness.ts";
import type { NodeId } from "../model/workspace.ts";
import { cardsOf } from "../ui/graph/drawing/cards.ts";
import type { Layout } from "../ui/graph/drawing/layout.ts";
import { shapeOf, type Shape } from "../ui/graph/drawing/shape.ts";
import { svgOf } from "../ui/graph/picture/svg.ts";

/** The graph of just these nodes and their files, drawn as the screen would save it. */
export async function lineagePicture(
  analysis: Analysis,
  only: ReadonlySet<NodeId>,
  layOut: (shape: Shape) => Promise<Layout>,
): Promise<string> {
  return svgOf(await layOut(shapeOf(analysis, only)), cardsOf(analysis, null));
}
