import { Refusal } from "../../../model/refusal.ts";

export function damaged(label: string, cause: string): Refusal {
  return new Refusal("damaged", `${label} is damaged: ${cause}. Ask for it to be exported again.`);
}

/** The sender's text, fit for a message: short, and with nothing that hides or reorders what stands around it. */
export function shown(text: string): string {
  return `${text.slice(0, 120).replace(/\p{C}/gu, "\ufffd")}${text.length > 120 ? "…" : ""}`;
}
