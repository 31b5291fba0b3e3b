import CircleCheck from "@lucide/svelte/icons/circle-check";
import CircleDashed from "@lucide/svelte/icons/circle-dashed";
import CircleX from "@lucide/svelte/icons/circle-x";

export const LOOKS = {
  same: { icon: CircleCheck, tone: "fresh" },
  different: { icon: CircleX, tone: "failed" },
  unknown: { icon: CircleDashed, tone: "stale" },
};
