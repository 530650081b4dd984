import * as fc from 'fast-check';

/** The platform's own parser, which makes expected values independent of the code under test. */
export const at = (text: string) => Date.parse(text);

export const LA = 'America/Los_Angeles';

export const instantsBetween = (from: string, to: string) => fc.integer({ min: at(from), max: at(to) });
export const modernInstants = instantsBetween('1900-01-01', '2200-01-01');

/** Between them: half-hour changes, changes at midnight, an odd offset and a skipped day. */
export const zones = fc.constantFrom(
  'UTC',
  '+05:30',
  LA,
  'Europe/Berlin',
  'America/Sao_Paulo',
  'America/Havana',
  'Asia/Kathmandu',
  'Australia/Lord_Howe',
  'Pacific/Apia',
);

export async function check<Values>(property: fc.Property<Values>, numRuns = 500): Promise<void> {
  await fc.assert(property, { seed: 20150912, numRuns });
}
