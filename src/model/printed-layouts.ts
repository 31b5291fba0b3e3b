/** In place of a delimiter: text whose columns are told by their places, or by a frame of bars. */
export const FIXED_WIDTH = "fixed width";
export const FRAMED = "framed";
