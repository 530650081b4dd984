/** Loading a file without a spec. */
import type { Json, JsonObject } from '../../src/base/json.js';
import type { PortabilityWarning } from '../../src/base/warnings.js';
import type { IngestReport } from '../../src/ingest/report.js';
import { jsonOf, send, warningsOf } from './http.js';

/** The parameters of the query string. That of a column's type is `types.` and the column's name. */
export type LoadOptions = Readonly<Record<string, string>>;

export interface Inference {
  readonly dataSource: string;
  readonly format: string;
  readonly time: { readonly column: string; readonly formats: readonly string[] } | null;
  readonly columns: readonly { readonly name: string; readonly type: string; readonly note?: string }[];
  readonly spec: Json;
  readonly warnings: readonly PortabilityWarning[];
}

export interface Preview extends Inference {
  readonly sample: { readonly data: readonly { readonly parsed?: JsonObject; readonly error?: string }[] };
}

export type Loaded = Inference & IngestReport;

export function previewFile(file: File, options: LoadOptions, signal: AbortSignal): Promise<Preview> {
  return upload('load/preview', file, options, signal);
}

/** Resolves once the rows can be queried. */
export function loadFile(file: File, options: LoadOptions): Promise<Loaded> {
  return upload('load', file, options);
}

async function upload<T>(route: string, file: File, options: LoadOptions, signal?: AbortSignal): Promise<T> {
  const { columns, ...others } = options;
  const parameters = new URLSearchParams({ file: file.name, ...others });
  for (const name of columns?.split(',') ?? []) parameters.append('columns', name.trim());
  // A browser refuses to send a file that has changed since it was picked, which would look like a dead server.
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error(`${file.name} cannot be read. If it has changed, choose it again.`);
    });
  const headers = { 'Content-Type': 'application/octet-stream' };
  const response = await send(`mini-druid/v1/${route}?${parameters}`, { method: 'POST', headers, body: file, signal });
  return { ...(await jsonOf<T>(response)), warnings: warningsOf(response) };
}
