import { type Card, fusedHeight, LINE, PADDING, titleOf } from "./cards";
import type { Box, Route } from "./layout";

interface StepProps {
  card: Card;
  box: Box;
  selected: boolean;
  /** False when it is too small to read. */
  detailed: boolean;
}

const BASELINE = 12;

function Lines({ lines, x, y, class: name }: { lines: string[]; x: number; y: number; class?: string }) {
  return (
    <>
      {lines.map((line, index) => (
        <text key={index} class={name} x={x} y={y + BASELINE + index * LINE}>
          {line}
        </text>
      ))}
    </>
  );
}

function Contents({ card }: { card: Card }) {
  const { step, code, fused, timing } = card;
  const left = PADDING + 2;
  const top = PADDING * 0.75;
  let y = top + (1 + code.length) * LINE;
  const producers = fused.map((lines, index) => {
    const start = y + 3;
    y = start + fusedHeight(lines);
    return (
      <g key={index} class="fused">
        <rect x={left - 4} y={start} width={card.width - 2 * left + 8} height={fusedHeight(lines)} rx={4} />
        <Lines lines={["fused"]} x={left + 2} y={start + 1} class="tag" />
        <Lines lines={lines} x={left + 2} y={start + LINE} />
      </g>
    );
  });
  return (
    <>
      <text x={left} y={top + BASELINE}>
        {step.name && `${step.name} = `}
        <tspan class="operation">{step.operation}</tspan>
        {card.advice.length > 0 && <tspan class="advice"> ▲</tspan>}
      </text>
      <Lines lines={code} x={left} y={top + LINE} class="code" />
      {producers}
      <Lines lines={timing} x={left} y={y + 1} class="timing" />
    </>
  );
}

export function StepBox({ card, box, selected, detailed }: StepProps) {
  const { step, heat } = card;
  const terminal = step.operation === "parameter" || step.operation === "result";
  const fused = step.fused.map(({ code }) => `fused: ${code}`);
  return (
    <g
      id={`step-${step.id}`}
      class={`step ${terminal ? "terminal" : ""} ${heat === undefined ? "" : "timed"}`}
      role="option"
      aria-selected={selected}
      data-step={step.id}
      transform={`translate(${box.x} ${box.y})`}
      style={heat === undefined ? undefined : { "--heat": `${heat}` }}
    >
      <title>
        {[`${titleOf(step)}, line ${step.line}`, step.code, ...fused, ...card.timing, ...card.advice]
          .filter(Boolean)
          .join("\n")}
      </title>
      <rect width={box.width} height={box.height} rx={terminal ? 14 : 7} />
      {detailed && <Contents card={card} />}
    </g>
  );
}

export function EdgeLine({ route, active, detailed }: { route: Route; active: boolean; detailed: boolean }) {
  const { edge, path, label } = route;
  return (
    <g class={`edge edge-${edge.role} ${active ? "active" : ""}`} data-from={edge.from} data-to={edge.to}>
      <path d={path} marker-end={active ? "url(#arrow-active)" : "url(#arrow)"} />
      {detailed && edge.label && (
        <text x={label.x} y={label.y + 4}>
          {edge.label}
        </text>
      )}
    </g>
  );
}

export function ClusterFrame({ box, label }: { box: Box; label: string }) {
  return (
    <g class="cluster" transform={`translate(${box.x} ${box.y})`}>
      <rect width={box.width} height={box.height} rx={10} />
      <text x={8} y={13}>
        {label}
      </text>
    </g>
  );
}

export function Arrowheads() {
  return (
    <defs>
      {["arrow", "arrow-active"].map((id) => (
        <marker
          key={id}
          id={id}
          viewBox="0 0 8 8"
          refX={7.5}
          refY={4}
          markerWidth={8}
          markerHeight={8}
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0.5 8 4 0 7.5z" />
        </marker>
      ))}
    </defs>
  );
}
