import { clamp } from "../ui/size";
import type { Box, Point, Size } from "./layout";

/** A point of the drawing is on screen at `point * scale + offset`. */
export interface Camera extends Point {
  scale: number;
}

const LARGEST = 3;
/** Below this, text cannot be read. */
export const LEGIBLE = 0.55;

const fittingScale = (drawing: Size, screen: Size): number =>
  Math.min(1.15, screen.width / drawing.width, screen.height / drawing.height);

/** Centred where the drawing fits at that scale, and else from its top. */
function centred(drawing: Size, screen: Size, scale: number): Camera {
  const y = Math.max(0, (screen.height - drawing.height * scale) / 2);
  return { x: (screen.width - drawing.width * scale) / 2, y, scale };
}

export const fitted = (drawing: Size, screen: Size): Camera =>
  centred(drawing, screen, fittingScale(drawing, screen));

/** All of a small drawing, and of a large one the box to see first. */
export function opening(drawing: Size, screen: Size, first: Box): Camera {
  if (fittingScale(drawing, screen) >= LEGIBLE) return fitted(drawing, screen);
  const camera = centred(drawing, screen, clamp(screen.width / drawing.width, LEGIBLE + 0.1, 1));
  return showing(camera, screen, first);
}

/** Keeps the screen's point `about` where it is. */
export function zoomed(camera: Camera, factor: number, about: Point, drawing: Size, screen: Size): Camera {
  const scale = clamp(camera.scale * factor, fittingScale(drawing, screen) / 2, LARGEST);
  const grown = scale / camera.scale;
  return { x: about.x - (about.x - camera.x) * grown, y: about.y - (about.y - camera.y) * grown, scale };
}

/** The part of the drawing that is on screen. */
export const inSight = ({ x, y, scale }: Camera, { width, height }: Size): Box => ({
  x: -x / scale,
  y: -y / scale,
  width: width / scale,
  height: height / scale,
});

export const overlap = (a: Box, b: Box): boolean =>
  a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;

/** Moves only if the box is not already in sight, and large enough to read. */
export function showing(camera: Camera, screen: Size, box: Box): Camera {
  const sight = inSight(camera, screen);
  const scale = camera.scale < LEGIBLE ? 1 : camera.scale;
  const offset = (axis: "x" | "y", length: "width" | "height") => {
    const inside = box[axis] >= sight[axis] && box[axis] + box[length] <= sight[axis] + sight[length];
    return inside && scale === camera.scale
      ? camera[axis]
      : screen[length] / 2 - (box[axis] + box[length] / 2) * scale;
  };
  return { x: offset("x", "width"), y: offset("y", "height"), scale };
}

/** In the link a camera is "X_Y_SCALE", with the drawing's point at the centre, so that it suits any screen. */
export function cameraText({ x, y, scale }: Camera, { width, height }: Size): string {
  const centre = [(width / 2 - x) / scale, (height / 2 - y) / scale];
  return [...centre.map((at) => at.toFixed(1)), scale.toPrecision(4)].join("_");
}

export function cameraIn(text: string | undefined, { width, height }: Size): Camera | undefined {
  const [x, y, scale] = text?.split("_").map(Number) ?? [];
  if (!(Number.isFinite(x + y) && scale > 0 && scale <= LARGEST)) return undefined;
  return { x: width / 2 - x * scale, y: height / 2 - y * scale, scale };
}
