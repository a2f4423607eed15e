// What the memory charts draw over their series, and how they restrict time.
import type uPlot from "uplot";
import { go } from "../../shell/link";
import { cssValue } from "../../shell/theme";
import type { RunHeader } from "../model";

export function restrictTime(from: number, to: number): void {
  go({ from: Math.floor(Math.max(0, from)), to: Math.ceil(to) });
}

/** A dashed line for each marker, with its text where there is room. */
export function drawMarkers(chart: uPlot, markers: RunHeader["markers"]): void {
  const { ctx: context, bbox } = chart;
  const ratio = devicePixelRatio;
  context.save();
  context.font = `${11 * ratio}px ${cssValue("--sans")}`;
  context.textAlign = "left";
  context.textBaseline = "bottom";
  context.lineWidth = ratio;
  context.setLineDash([3 * ratio, 3 * ratio]);
  context.strokeStyle = context.fillStyle = cssValue("--muted");
  let [lastLine, lastText] = [-Infinity, -Infinity];
  for (const { time, text } of markers) {
    const x = Math.round(chart.valToPos(time, "x", true)) + 0.5;
    if (x < bbox.left || x > bbox.left + bbox.width + 1 || x < lastLine + 3 * ratio) continue;
    lastLine = x;
    context.stroke(new Path2D(`M${x} ${bbox.top}v${bbox.height}`));
    const label = text.slice(0, 40);
    const { width } = context.measureText(label);
    const left = Math.min(x, context.canvas.width - width);
    if (left < lastText) continue;
    context.fillText(label, left, bbox.top - ratio);
    lastText = left + width + 8 * ratio;
  }
  context.restore();
}

/** A strip along the foot of the chart, darker where more of the stretches fall. */
export function drawStretches(chart: uPlot, stretches: [from: number, to: number][], colour: string): void {
  const { ctx: context, bbox } = chart;
  const covered = new Float64Array(Math.ceil(bbox.width) + 1);
  for (const stretch of stretches) {
    const [left, right] = stretch.map((time) => chart.valToPos(time, "x", true) - bbox.left);
    for (let x = Math.max(0, Math.floor(left)); x < Math.min(right, covered.length); x++) {
      covered[x] += Math.min(right, x + 1) - Math.max(left, x);
    }
  }
  const height = 8 * devicePixelRatio;
  context.save();
  context.fillStyle = cssValue(colour);
  covered.forEach((part, x) => {
    context.globalAlpha = 0.2 + 0.8 * Math.min(1, part);
    if (part > 0) context.fillRect(bbox.left + x, bbox.top + bbox.height - height, 1, height);
  });
  context.restore();
}
