/** The heights, in CSS pixels, of a row of frames and of the axis above them. */
export const ROW = 19;
export const AXIS = 20;
