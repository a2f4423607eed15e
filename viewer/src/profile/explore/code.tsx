import type { ComponentChildren, JSX } from "preact";
import type { Piece } from "../queries/heat";
import type { Token } from "./syntax";

interface Props {
  text: string;
  line: number;
  tokens: Token[];
  /** Those that touch the line, in order. */
  pieces: Piece[];
  /** Undefined leaves a piece unshaded. */
  shading(piece: Piece): JSX.HTMLAttributes<HTMLSpanElement> | undefined;
}

/** Characters past this are not shown; the rest of such a line is data, not code. */
export const LONGEST_SHOWN = 2000;

/** A line of source with its syntax colours, and the shading of its pieces around them. */
export function Code({ text, line, tokens, pieces, shading }: Props) {
  const coloured = (from: number, to: number) => {
    const parts: ComponentChildren[] = [];
    let at = from;
    for (const { start, end, style } of tokens) {
      if (end <= from || start >= to) continue;
      parts.push(
        text.slice(at, start),
        <span class={style}>{text.slice(Math.max(start, from), Math.min(end, to))}</span>,
      );
      at = Math.min(end, to);
    }
    return [...parts, text.slice(at, to)];
  };

  const length = Math.min(text.length, LONGEST_SHOWN);
  const parts: ComponentChildren[] = [];
  let at = 0;
  for (const piece of pieces) {
    const attributes = shading(piece);
    const from = Math.max(at, piece.start.line === line ? piece.start.offset : text.search(/\S|$/));
    const to = piece.end.line === line ? Math.min(piece.end.offset, length) : length;
    if (!attributes || from >= to) continue;
    parts.push(coloured(at, from), <span {...attributes}>{coloured(from, to)}</span>);
    at = to;
  }
  return (
    <div role="gridcell" class="code" data-column="code">
      {parts}
      {coloured(at, length)}
      {length < text.length && "…"}
    </div>
  );
}
