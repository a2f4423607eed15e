import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { go, useDraggedKey } from "../shell/link";
import { useDrag } from "../ui/drag";
import { clamp, useSize } from "../ui/size";
import {
  type Camera,
  cameraIn,
  cameraText,
  fitted,
  inSight,
  opening,
  overlap,
  showing,
  zoomed,
} from "./camera";
import { cardsOf } from "./cards";
import { Arrowheads, ClusterFrame, EdgeLine, StepBox } from "./flow_shapes";
import { layOut, type Point } from "./layout";
import { NONE } from "./model";
import { type PaneProps, selectingStep } from "./selection";

const ZOOM_STEP = 1.3;
const PAN_STEP = 80;
const DIRECTIONS: Record<string, Point> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};
/** Of each kind of shape. More are in sight only when they are too small to tell apart. */
const MOST_DRAWN = 2000;

function thinned<Item>(items: Item[]): Item[] {
  const stride = Math.ceil(items.length / MOST_DRAWN);
  return items.filter((_, index) => index % stride === 0);
}

export function FlowGraph({ program, selected }: PaneProps) {
  const onSelect = (step: number) => go(selectingStep(step));
  const { graph } = program.members;
  const cards = useMemo(() => cardsOf(program), [program]);
  const layout = useMemo(() => layOut(graph, cards), [cards]);
  const frame = useRef<HTMLDivElement>(null);
  const screen = useSize(frame);
  const measured = screen.width > 0 && screen.height > 0;
  const [linked, moveTo] = useDraggedKey("camera");
  const setCamera = (next: Camera) => moveTo(cameraText(next, screen));
  // Following the selection is a part of selecting, and no step of Back by itself.
  const [followed, follow] = useState<{ from?: string; camera: Camera }>();
  const first = layout.steps[program.timedSteps[0]?.id ?? 0];
  const camera =
    (followed?.from === linked ? followed?.camera : undefined) ??
    cameraIn(linked, screen) ??
    (measured ? opening(layout, screen, first) : { x: 0, y: 0, scale: 1 });
  useLayoutEffect(() => {
    if (measured)
      follow(
        selected === NONE
          ? undefined
          : { from: linked, camera: showing(camera, screen, layout.steps[selected]) },
      );
  }, [selected, measured]);

  const centre = { x: screen.width / 2, y: screen.height / 2 };
  const zoom = (factor: number, about = centre) => setCamera(zoomed(camera, factor, about, layout, screen));
  const fit = () => setCamera(fitted(layout, screen));

  const drag = useDrag();
  const pressed = useRef<string>();
  const onPointerDown = (event: PointerEvent) => {
    const step = (event.target as Element).closest<SVGElement>("[data-step]")?.dataset.step;
    pressed.current = event.button === 0 ? step : undefined;
    drag.press(event);
  };
  const onPointerMove = (event: PointerEvent) => {
    const move = drag.move(event);
    if (!move) return;
    const { x, y, scale } =
      move.factor === 1 ? camera : zoomed(camera, move.factor, move.about, layout, screen);
    setCamera({ x: x + move.x, y: y + move.y, scale });
  };
  const onPointerUp = () => {
    if (pressed.current && !drag.moved) onSelect(Number(pressed.current));
    pressed.current = undefined;
  };
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    zoom(ZOOM_STEP ** clamp(-event.deltaY / 100, -2, 2), { x: event.clientX - left, y: event.clientY - top });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { key } = event;
    const way = DIRECTIONS[key];
    if (way && event.shiftKey)
      setCamera({ ...camera, x: camera.x - way.x * PAN_STEP, y: camera.y - way.y * PAN_STEP });
    else if (way) onSelect(clamp(selected + way.x + way.y, 0, cards.length - 1));
    else if (key === "Home" || key === "End") onSelect(key === "Home" ? 0 : cards.length - 1);
    else if (key === "+" || key === "=") zoom(ZOOM_STEP);
    else if (key === "-") zoom(1 / ZOOM_STEP);
    else if (key === "0") fit();
    else return;
    event.preventDefault();
  };

  const sight = inSight(camera, screen);
  const detailed = camera.scale > 0.25;
  const steps = thinned(cards.filter(({ step }) => overlap(layout.steps[step.id], sight)));
  const routes = thinned(layout.routes.filter(({ bounds }) => overlap(bounds, sight)));
  const clusters = thinned([...layout.clusters.entries()].filter(([, box]) => overlap(box, sight)));
  return (
    <>
      <div class="pane-head flow-head">
        <h2>Data flow</h2>
        {cards.some(({ heat }) => heat !== undefined) && (
          <span class="heat-key">
            less time <span /> more
          </span>
        )}
        <button type="button" class="icon push" aria-label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)}>
          −
        </button>
        <button type="button" class="icon" aria-label="Zoom in" onClick={() => zoom(ZOOM_STEP)}>
          +
        </button>
        <button type="button" onClick={fit}>
          Fit
        </button>
      </div>
      <div
        ref={frame}
        class="flow"
        role="listbox"
        tabIndex={0}
        aria-label="Data flow"
        aria-activedescendant={steps.includes(cards[selected]) ? `step-${selected}` : undefined}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onLostPointerCapture={drag.release}
        onWheel={onWheel}
        onKeyDown={onKeyDown}
      >
        <svg role="none">
          <Arrowheads />
          <g class="drawing" transform={`translate(${camera.x} ${camera.y}) scale(${camera.scale})`}>
            <g>
              {clusters.map(([index, box]) => (
                <ClusterFrame key={index} box={box} label={graph.clusters[index].label} />
              ))}
              {routes.map((route) => {
                const { from, to, role } = route.edge;
                const active = from === selected || to === selected;
                return (
                  <EdgeLine key={`${from} ${to} ${role}`} route={route} active={active} detailed={detailed} />
                );
              })}
            </g>
            {steps.map((card) => {
              const { id } = card.step;
              return (
                <StepBox
                  key={id}
                  card={card}
                  box={layout.steps[id]}
                  selected={id === selected}
                  detailed={detailed}
                />
              );
            })}
          </g>
        </svg>
      </div>
    </>
  );
}
