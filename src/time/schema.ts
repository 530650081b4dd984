/** The fields of requests that hold times. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { isJsonLong } from '../base/json.js';
import { byType, converted, integer, object, oneOrMany, shortOrFull, show, text } from '../base/schema.js';
import {
  GRANULARITY_NAMES,
  type Granularity,
  type GranularityName,
  namedGranularity,
  periodGranularity,
} from './granularity.js';
import { parseInterval } from './interval.js';
import { parseIsoOrMillis } from './iso.js';
import { parsePeriod } from './period.js';
import { checkZone, UTC } from './zone.js';

export const zoneSchema = v.pipe(text, converted(checkZone));
export const periodSchema = v.pipe(text, converted(parsePeriod));
export const intervalSchema = v.pipe(text, converted(parseInterval));

/** ISO text, or milliseconds. */
export const instantSchema = v.pipe(
  v.custom<string | number>(() => true),
  converted((input: string | number): number => {
    if (isJsonLong(input)) return Number(input);
    const millis = typeof input === 'string' ? parseIsoOrMillis(input.trim()) : undefined;
    if (millis !== undefined) return millis;
    throw invalidInput('', `expected a time such as 2015-09-12T08:30:00Z, or milliseconds, but got ${show(input)}`);
  }),
);

/** Druid forgets an empty interval, so it never gives a result its timestamp. */
const intervalList = v.pipe(
  oneOrMany(intervalSchema),
  v.transform((intervals) => intervals.filter(({ start, end }) => start < end)),
);

/** One interval, a list, or `{ type: 'intervals', intervals }`. They stay in the order given. */
export const intervalsSchema = shortOrFull(
  intervalList,
  byType(
    { noun: 'interval spec', defaultType: 'intervals', legacyType: 'LegacySegmentSpec', unsupported: ['segments'] },
    {
      intervals: v.pipe(
        object({ intervals: intervalList }),
        v.transform(({ intervals }) => intervals),
      ),
    },
  ),
);

const periodForm = v.pipe(
  object({ period: periodSchema, timeZone: v.nullish(zoneSchema), origin: v.nullish(instantSchema) }),
  converted(({ period, timeZone, origin }) => periodGranularity(period, timeZone ?? UTC, origin ?? null)),
);

const durationForm = v.pipe(
  object({ duration: integer(1), origin: v.nullish(instantSchema) }),
  v.transform(({ duration, origin }): Granularity => ({ type: 'duration', duration, origin: origin ?? 0 })),
);

/** `{ type: 'day' }`. A zone or an origin beside a name would change the buckets, so it is refused and not ignored. */
const namedForm = v.pipe(
  object({ type: text, timeZone: v.optional(v.unknown()), origin: v.optional(v.unknown()) }),
  converted(({ type, timeZone, origin }) => {
    const granularity = namedGranularity(type);
    if (granularity.type !== 'period' || (timeZone ?? origin ?? null) === null) return granularity;
    throw invalidInput('', `the granularity "${type}" takes no timeZone or origin; use the type "period"`);
  }),
);

const namedForms = Object.fromEntries(
  GRANULARITY_NAMES.flatMap((name) => [name, name.toUpperCase()]).map((name) => [name, namedForm]),
);

type NameInput = GranularityName | Uppercase<GranularityName>;

export type GranularityInput =
  | NameInput
  | { type: 'period'; period: string; timeZone?: string | null; origin?: string | number | null }
  | { type: 'duration'; duration: number; origin?: string | number | null }
  | { type: NameInput };

/** A name such as `day`, or an object whose type is `period`, `duration` or a name. */
export const granularitySchema = shortOrFull(
  v.pipe(text, converted(namedGranularity)),
  byType({ noun: 'granularity' }, { period: periodForm, duration: durationForm, ...namedForms }),
) as v.GenericSchema<GranularityInput, Granularity>;
