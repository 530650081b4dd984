/** The part of a spec that says where the input is. */
import * as v from 'valibot';
import { invalidInput } from '../../base/errors.js';
import { byType, converted, object, text, type VariantInput } from '../../base/schema.js';
import { filterSchema } from '../../expression/filter/index.js';
import { intervalSchema } from '../../time/schema.js';
import { hadoopPathsSource, REMOTE_SOURCES, systemFields } from './remote-sources.js';
import type { Discovery, EncodedSource, Format, Source, StoredSource } from './spec.js';
import { unsupportedField } from './unsupported.js';

const localSource = v.pipe(
  object({
    baseDir: v.nullish(text),
    filter: v.nullish(text),
    files: v.nullish(v.array(text), []),
    systemFields,
  }),
  converted(({ baseDir, filter, files, systemFields }): Source => {
    if (baseDir && filter) return { type: 'local', files, search: { baseDir, filter }, systemFields };
    if (baseDir) throw invalidInput('', 'a baseDir needs a filter, such as "*.json"');
    if (files.length === 0) throw invalidInput('', 'give a list of files, or a baseDir and a filter');
    return { type: 'local', files, systemFields };
  }),
);

const inlineSource = v.pipe(
  object({ data: v.pipe(text, v.nonEmpty('the data is empty')) }),
  v.transform(({ data }): Source => ({ type: 'inline', data })),
);

const storedSource = v.pipe(
  object({
    dataSource: text,
    interval: intervalSchema,
    filter: v.nullish(filterSchema),
    segments: unsupportedField('The field "segments" of an inputSource'),
  }),
  v.transform(({ dataSource, interval, filter }): Source => ({ type: 'druid', dataSource, interval, filter })),
);

const UNSUPPORTED_SOURCES = ['sql', 'iceberg', 'delta'];
const SINGLE_SOURCES = { local: localSource, inline: inlineSource, druid: storedSource, ...REMOTE_SOURCES };

export type InputSourceSpec = VariantInput<typeof SINGLE_SOURCES> | { type: 'combining'; delegates: InputSourceSpec[] };

const combiningSource = v.pipe(
  object({ delegates: v.pipe(v.array(v.lazy(() => inputSourceSchema)), v.nonEmpty('list at least one source')) }),
  v.transform(({ delegates }): Source => ({ type: 'combining', delegates })),
);

const SOURCES = { ...SINGLE_SOURCES, combining: combiningSource };

export const inputSourceSchema: v.GenericSchema<InputSourceSpec, Source> = byType<typeof SOURCES>(
  { noun: 'inputSource', unsupported: UNSUPPORTED_SOURCES },
  SOURCES,
);

/** The sources that hold rows themselves, in the order in which they are read. */
export function leavesOf(source: Source): (EncodedSource | StoredSource)[] {
  return source.type === 'combining' ? source.delegates.flatMap(leavesOf) : [source];
}

/** Discovery never finds a system field. */
export function discoveryIn(source: Source, discovery: Discovery | undefined): Discovery | undefined {
  const names = leavesOf(source).flatMap((leaf) => ('systemFields' in leaf ? leaf.systemFields : []));
  return discovery && { ...discovery, exclusions: [...discovery.exclusions, ...names] };
}

/** Stored rows need no `inputFormat`. Their columns are discovered as those of this one are. */
export const STORED_FORMAT: Format = { type: 'json', keepNullColumns: true };

export const hadoopInputSpecSchema = byType(
  { noun: 'inputSpec', unsupported: ['granularity', 'dataSource', 'multi'] },
  { static: hadoopPathsSource },
);
