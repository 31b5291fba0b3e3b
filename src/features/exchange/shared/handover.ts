/** A whole workspace, in the form that another tool takes. */
export interface Handover {
  blob: Blob;
  fileName: string;
  /** Whole sentences: what was left out, or means something else there. */
  notCarried: string[];
}
