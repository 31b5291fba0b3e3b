import { Refusal } from "../../../model/refusal.ts";
import type { GraphCards } from "../drawing/cards.ts";
import type { GraphLayout, Size } from "../drawing/layout.ts";
import { mermaidOf } from "./mermaid.ts";
import { pictureSize, svgOf } from "./svg.ts";

export type PictureFormat = "svg" | "png" | "mmd";

/** Browsers give a blank canvas, and no error, some way past these. */
const CANVAS_LIMITS = { side: 16_000, area: 60_000_000 };
const SCALES = { sharp: 2, legible: 0.6 };

async function pngOf(svg: string, { width, height }: Size): Promise<Blob> {
  const { side, area } = CANVAS_LIMITS;
  const scale = Math.min(SCALES.sharp, side / width, side / height, Math.sqrt(area / (width * height)));
  if (scale < SCALES.legible) {
    throw new Refusal(
      "too-large",
      "This graph is too large to read as a PNG. Save it as SVG, or show only part of it.",
    );
  }
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/png" });
}

export async function pictureFile(
  name: string,
  format: PictureFormat,
  layout: GraphLayout,
  cards: GraphCards,
): Promise<File> {
  const fileName = `${name}.${format}`;
  if (format === "mmd") return new File([mermaidOf(layout, cards)], fileName, { type: "text/vnd.mermaid" });
  const svg = svgOf(layout, cards);
  if (format === "svg") return new File([svg], fileName, { type: "image/svg+xml" });
  return new File([await pngOf(svg, pictureSize(layout))], fileName, { type: "image/png" });
}
