import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/**
 * Keeps an element's height from a click in a table until the pointer leaves that table. A row may change what
 * the header says, and the table must not move under the pointer.
 */
export function useSteadyHeight(element: RefObject<HTMLElement>): void {
  useLayoutEffect(() => {
    const target = element.current as HTMLElement;
    let table: Element | null = null;
    const hold = (event: PointerEvent) => {
      table = event.pointerType === "touch" ? null : (event.target as Element).closest(".grid");
      target.style.height = table ? `${target.getBoundingClientRect().height}px` : "";
    };
    const release = (event: PointerEvent) => {
      if (!table?.contains(event.target as Element)) target.style.height = "";
    };
    addEventListener("pointerdown", hold);
    addEventListener("pointerover", release);
    return () => {
      removeEventListener("pointerdown", hold);
      removeEventListener("pointerover", release);
    };
  }, [element]);
}
