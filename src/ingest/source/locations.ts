/** Where a location in an object store or in HDFS is on this machine, so that a spec for production runs offline. */
import { isAbsolute, join, relative, sep } from 'node:path';
import { DruidError, invalidInput } from '../../base/errors.js';
import type { TaskOrigin } from './input.js';

/** The scheme and the bucket. */
const REMOTE = /^(?!file:)\w{2,}:\/\/[^/]*/;

export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

export function keyOf(location: string): string {
  return location.replace(REMOTE, '').slice(1);
}

export function isRemote(location: string): boolean {
  return REMOTE.test(location);
}

/** Hadoop has other names for S3. */
function plainSpelling(location: string): string {
  return location.replace(/^s3[an]:/, 's3:').replace(/\/+$/, '');
}

/** The folder that stands in for the longest mapped prefix of `location`, and the place of `location` in it. */
export function mapLocation(location: string, { inputMap }: TaskOrigin): { folder: string; path: string } {
  const wanted = plainSpelling(location);
  const [longest] = [...(inputMap ?? [])]
    .map(([prefix, folder]) => ({ prefix: plainSpelling(prefix), folder }))
    .filter(({ prefix }) => `${wanted}/`.startsWith(`${prefix}/`))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  const store = REMOTE.exec(location)?.[0].replace(/\/\/.*@/, '//');
  if (store === undefined) throw invalidInput('', `${location} is not a location such as s3://bucket/key`);
  if (!longest) {
    const cure = `let a local folder stand in for it with --input-map ${store}=FOLDER, or the option inputMap`;
    throw new DruidError('UNSUPPORTED', `Reading from ${store} is not supported by mini-druid; ${cure}`, 'unsupported');
  }
  const path = join(longest.folder, wanted.slice(longest.prefix.length));
  if (!isInside(longest.folder, path)) throw invalidInput('', `${location} leaves the folder that stands in for it`);
  return { folder: longest.folder, path };
}
