import { Store } from "../../shell/store";
import type { Run } from "../model";
import { covers, type Piece } from "../queries/heat";

/** A line, or a piece that starts on it. */
export interface Spot {
  file: number;
  line: number;
  piece?: Piece;
}

export const isAt = (run: Run, range: number, { file, line, piece }: Spot): boolean =>
  piece ? covers(run, range, piece) : run.ranges.file[range] === file && run.ranges.line[range] === line;

/** What the pointer is on in the source, for the flame graph to light. */
export const hoveredSpot = new Store<Spot | undefined>(undefined);

/** The ranges of the frame that the pointer is on, for the source to light. The first is the one to show. */
export const hoveredRanges = new Store<readonly number[] | undefined>(undefined);
