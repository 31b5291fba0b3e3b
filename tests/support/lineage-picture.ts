import ELK from "elkjs/lib/elk.bundled.js";
import type { Host } from "../../src/core/host.ts";
import { lineagePicture } from "../../src/app/lineage-picture.ts";
import { fromElk, toElk } from "../../src/ui/graph/drawing/layout.ts";

/** The app's own picture, with ELK in this thread. */
export const drawLineage: Host["drawLineage"] = (analysis, only) =>
  lineagePicture(analysis, only, async (shape) => fromElk(await new ELK().layout(toElk(shape))));
