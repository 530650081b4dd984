/** The fields that say which file a row came from. A source has those that it lists in `systemFields`. */
import type { FieldSelection } from '../fields.js';
import type { FieldPart } from '../read/column-builders.js';
import type { CollectedRows } from '../read/row-collector.js';
import type { SystemField } from '../spec/spec.js';
import type { Input } from './input.js';

/** Only an object store has buckets. */
type Provenance = { readonly uri: string; readonly path: string; readonly bucket?: string };

export function describedBy(input: Input, wanted: readonly SystemField[], { uri, path, bucket }: Provenance): Input {
  const values = { __file_uri: uri, __file_path: path, __file_bucket: bucket };
  return { ...input, systemFields: new Map(wanted.map((name) => [name, values[name]])) };
}

/** A system field hides the input's own field of that name. */
export function withSystemFields(rows: CollectedRows, input: Input, { named }: FieldSelection): CollectedRows {
  const fields = new Map(rows.fields);
  for (const [name, value] of input.systemFields ?? []) {
    if (named.has(name)) fields.set(name, value === undefined ? [] : [repeated(value, rows.times.length)]);
  }
  return { ...rows, fields };
}

function repeated(text: string, rowCount: number): FieldPart {
  const bytes = new TextEncoder().encode(text);
  // The first entry is null.
  const entries = { offsets: Int32Array.of(0, 0, bytes.length), bytes };
  return {
    kind: 'coded',
    type: 'STRING',
    entries,
    newCodes: Int32Array.of(0, 1),
    codes: new Uint8Array(rowCount).fill(1),
  };
}
