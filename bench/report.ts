/** Prints measurements as Markdown tables, a line at a time. A ratio above 1 means that the first side is faster. */
import type { Outcome } from './measure.js';

export interface Measurement {
  name: string;
  outcome: Outcome;
}

/** One table of the report. Its measurements are taken as they are read. */
export interface Series {
  title: string;
  /** The names of the subject and the peer, if not mini-druid and DuckDB. */
  sides?: [string, string];
  /** What the figures count, if not milliseconds. */
  unit?: string;
  measurements: AsyncIterable<Measurement>;
}

const NAME_WIDTH = 46;
const NUMBER_WIDTH = 13;

export const formatCount = (count: number) => count.toLocaleString('en-US');

export async function printSeries({ title, sides, unit, measurements }: Series): Promise<Measurement[]> {
  const taken: Measurement[] = [];
  for await (const measurement of measurements) {
    if (taken.length === 0) printHeading(title, sides, unit);
    printMeasurement(measurement);
    taken.push(measurement);
  }
  if (taken.length > 0) printSummary(taken);
  return taken;
}

function printLine(name: string, cells: string[]): void {
  console.log(`| ${[name.padEnd(NAME_WIDTH), ...cells.map((cell) => cell.padStart(NUMBER_WIDTH))].join(' | ')} |`);
}

function printHeading(title: string, sides = ['mini-druid', 'DuckDB'], unit = 'ms'): void {
  console.log(`\n## ${title}\n`);
  printLine('', [...sides.map((side) => `${side} ${unit}`), 'Ratio']);
  printLine('-'.repeat(NAME_WIDTH), Array(3).fill(':'.padStart(NUMBER_WIDTH, '-')));
}

function printMeasurement({ name, outcome }: Measurement): void {
  if (outcome.kind === 'timed') {
    const { subject, peer } = outcome.millis;
    printLine(name, [subject, peer, peer / subject].map(formatNumber));
  } else {
    printLine(name, [outcome.kind, '', '']);
  }
}

function formatNumber(value: number): string {
  return value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2);
}

function printSummary(measurements: Measurement[]): void {
  console.log();
  const timed: { name: string; ratio: number }[] = [];
  for (const { name, outcome } of measurements) {
    if (outcome.kind === 'timed') timed.push({ name, ratio: outcome.millis.peer / outcome.millis.subject });
    else console.log(`- ${name}: ${outcome.kind}: ${outcome.reason}`);
  }
  if (timed.length === 0) return;
  const mean = Math.exp(timed.reduce((sum, { ratio }) => sum + Math.log(ratio), 0) / timed.length);
  const [worst] = timed.toSorted((a, b) => a.ratio - b.ratio);
  console.log(
    `- Geometric mean of the ratios: ${formatNumber(mean)} (${timed.length} of ${measurements.length} timed)`,
  );
  console.log(`- Worst ratio: ${formatNumber(worst.ratio)} (${worst.name})`);
}
