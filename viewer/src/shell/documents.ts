// Reads what src/views/html/report.cpp writes. Each part is unpacked when it is first asked for.
import { gunzipSync } from "fflate";
import type { Link } from "./link";

interface PackedColumn {
  size: number;
  encoding: "varints" | "differences" | "doubles";
  packed: string;
}

interface PackedDocument {
  kind: string;
  name: string;
  json: string;
  columns: Record<string, PackedColumn>;
}

function fromBase64(text: string): Uint8Array {
  const native = Uint8Array as { fromBase64?(text: string): Uint8Array };
  if (native.fromBase64) return native.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

function decode({ size, encoding, packed }: PackedColumn): Float64Array {
  const bytes = gunzipSync(fromBase64(packed));
  if (encoding === "doubles") return new Float64Array(bytes.buffer, bytes.byteOffset, size);
  const values = new Float64Array(size);
  const differences = encoding === "differences";
  for (let index = 0, at = 0, previous = 0; index < size; index++) {
    let byte = bytes[at++];
    const negative = byte & 1;
    // Multiplying, since shifts stop at 32 bits.
    let size = (byte & 0x7f) >> 1;
    for (let scale = 64; byte & 0x80; scale *= 128) {
      byte = bytes[at++];
      size += (byte & 0x7f) * scale;
    }
    values[index] = previous + (negative ? -size - 1 : size);
    if (differences) previous = values[index];
  }
  return values;
}

export class ReportDocument {
  readonly kind: string;
  readonly name: string;
  private parsed: unknown;
  private readonly decoded = new Map<string, Float64Array>();

  constructor(
    readonly index: number,
    private readonly packed: PackedDocument,
  ) {
    this.kind = packed.kind;
    this.name = new TextDecoder().decode(fromBase64(packed.name));
  }

  json<Shape>(): Shape {
    this.parsed ??= JSON.parse(new TextDecoder().decode(gunzipSync(fromBase64(this.packed.json))));
    return this.parsed as Shape;
  }

  has(column: string): boolean {
    return column in this.packed.columns;
  }

  /** A column; empty if the document has none of this name. */
  numbers(column: string): Float64Array {
    let values = this.decoded.get(column);
    if (!values) {
      values = this.has(column) ? decode(this.packed.columns[column]) : new Float64Array();
      this.decoded.set(column, values);
    }
    return values;
  }

  /** A new copy of a column of indexes, in the form that subscripts fastest. */
  indexes(column: string): Int32Array {
    return this.has(column) ? new Int32Array(decode(this.packed.columns[column])) : new Int32Array();
  }
}

export interface PageProps {
  document: ReportDocument;
}

const envelope: PackedDocument[] = JSON.parse(document.getElementById("documents")?.textContent ?? "[]");
export const documents = envelope.map((packed, index) => new ReportDocument(index, packed));

export function documentAt(link: Link): ReportDocument {
  return documents[Number(link.doc)] ?? documents[0];
}
