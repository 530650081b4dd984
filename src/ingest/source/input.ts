/** What a source comes down to, and what a task may reach to get there. */
import { extname } from 'node:path';
import { getField } from '../../base/json.js';
import type { Compression } from '../codec/decompress.js';

export interface TaskOrigin {
  readonly workingDir: string;
  /** Set for a spec that came over HTTP, which may read only below these folders and `workingDir`. */
  readonly inputRoots?: readonly string[];
  /** Where `inputRoots` is set, the only hosts that the spec may fetch from. */
  readonly inputHosts?: readonly string[];
  /** The local folder that stands in for each prefix, such as `s3://bucket/logs`. */
  readonly inputMap?: ReadonlyMap<string, string>;
  /** A file that came with the request. It is what a local source reads, so the name in the spec is never a path. */
  readonly upload?: Input;
}

export type FileKind = 'plain' | 'gzip' | Compression;

/** One file, or the data of an inline source. */
export type Input = {
  readonly name: string;
  readonly size: number;
  /** What every row of it has besides its own fields. */
  readonly systemFields?: ReadonlyMap<string, string | undefined>;
} & ({ readonly kind: FileKind; readonly path: string } | { readonly kind: 'inline'; readonly data: string });

const KIND_BY_EXTENSION: Readonly<Record<string, FileKind>> = {
  '.gz': 'gzip',
  '.bz2': 'bzip2',
  '.zip': 'zip',
  '.xz': 'xz',
  '.zst': 'zstd',
  '.sz': 'snappy',
};

export function kindOfFile(name: string): FileKind {
  return getField(KIND_BY_EXTENSION, extname(name).toLowerCase()) ?? 'plain';
}
