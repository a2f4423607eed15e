import { useMemo } from "preact/hooks";
import { go } from "../shell/link";
import { Grid } from "../ui/grid";
import { withShortHash } from "./kernels";
import { NONE, type Program } from "./model";
import { type PaneProps, selectingNode } from "./selection";

/** A longer line goes on in the next row. */
const WIDEST = 400;
const TOKEN = /\s+|[\w']+(?:\.\d[\w-]*)?|[(),;[\]{}]|[^\w\s'(),;[\]{}]+/g;
const PUNCTUATION = /^([\s(),;[\]{}=]+|->|\\)$/;

interface Row {
  begin: number;
  end: number;
  number?: number;
}

function rowsOf({ members, lineNumbers }: Program): Row[] {
  const rows: Row[] = [];
  let begin = 0;
  for (const [index, { length }] of members.text.split("\n").entries()) {
    for (let at = 0; at === 0 || at < length; at += WIDEST) {
      const number = at === 0 ? lineNumbers[index] : undefined;
      rows.push({ begin: begin + at, end: begin + Math.min(length, at + WIDEST), number });
    }
    begin += length + 1;
  }
  return rows;
}

/** Variables take the colour of plain text, so that operations and primitives stand out. */
function tokenClass(program: Program, token: string, node: number): string {
  if (node === NONE || PUNCTUATION.test(token)) return "muted";
  return /^([ax]\d+|_)$/.test(token) ? "" : `is-${program.category(node)}`;
}

export function ProgramText({ program, selected }: PaneProps) {
  const { text } = program.members;
  const rows = useMemo(() => rowsOf(program), [program]);
  const width = useMemo(
    () => rows.reduce((most, row) => Math.max(most, withShortHash(text.slice(row.begin, row.end)).length), 0),
    [rows],
  );
  const [from, to] = selected === NONE ? [NONE, NONE] : program.extent(selected);
  const reveal = useMemo(() => (from === NONE ? NONE : rows.findIndex(({ end }) => end >= from)), [from]);
  const selectAt = (offset: number) =>
    program.nodeAt(offset) !== NONE && go(selectingNode(program.nodeAt(offset)));

  const tokens = ({ begin, end }: Row) =>
    Array.from(text.slice(begin, end).matchAll(TOKEN), ({ 0: token, index }) => {
      const offset = begin + index;
      if (index === 0 && token.trim() === "") return token;
      const Tag = offset < to && offset + token.length > from ? "mark" : "span";
      const select = (event: MouseEvent) => {
        event.stopPropagation();
        selectAt(offset);
      };
      return (
        <Tag key={offset} class={tokenClass(program, token, program.nodeAt(offset))} onClick={select}>
          {withShortHash(token)}
        </Tag>
      );
    });

  return (
    <Grid
      label="Text"
      class="program-text mono"
      count={rows.length}
      rowHeight={18}
      template={`${String(program.lineNumbers.at(-1)).length + 3}ch minmax(0, 1fr)`}
      minWidth={`${width + 14}ch`}
      head={
        <div role="columnheader" class="pane-head">
          <h2>Text</h2>
        </div>
      }
      cells={(index) => (
        <>
          <div role="rowheader" class="number muted">
            {rows[index].number ?? "↳"}
          </div>
          <div role="gridcell">{tokens(rows[index])}</div>
        </>
      )}
      reveal={reveal}
      onActivate={(index) => {
        const { begin, end } = rows[index];
        selectAt(begin + Math.max(0, text.slice(begin, end).search(/[^\s(]/)));
      }}
    />
  );
}
