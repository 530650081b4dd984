/** What `bench` prints and draws. */
import { formatCount } from '../../database/describe-load.js';
import { drawChart } from './chart.js';
import type { Measurement, Timing } from './measure.js';
import { formatFigure, geometricMean } from './timing.js';

export const CAVEAT = "mini-druid's times do not predict those of a Druid cluster.";

const COLUMNS = ['median ms', 'p95 ms', 'queries/s', 'rows/s'];
const COLUMN_WIDTH = 10;
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

const line = (cells: readonly string[], text: string) =>
  `${cells.map((cell) => cell.padStart(COLUMN_WIDTH)).join(' ')}  ${text}`;

export const HEADING = line(COLUMNS, 'query');

export function linesOf({ name, timings, problem }: Measurement): string[] {
  if (problem) return [line(['not timed', '', '', ''], `${name}: ${problem}`)];
  return timings.map(({ side, medianMillis, p95Millis, queriesPerSecond, rowsPerSecond, rowsScanned }) => {
    const figures = [medianMillis, p95Millis, queriesPerSecond].map(formatFigure);
    const label = timings.length > 1 ? `${name} on ${side}` : name;
    // A native query of a mistyped datasource is no error, and very fast.
    const remark = rowsScanned === 0 ? ' (scans no stored rows)' : '';
    return line([...figures, rowsPerSecond === null ? '' : COMPACT.format(rowsPerSecond)], label + remark);
  });
}

export function summaryOf(measurements: readonly Measurement[]): string[] {
  const timed = measurements.filter(({ problem }) => !problem).map(({ timings }) => timings);
  const count = `Timed ${formatCount(timed.length)} of ${formatCount(measurements.length)} ${measurements.length === 1 ? 'query' : 'queries'}.`;
  return ['', count, ...(timed[0]?.length === 2 ? [comparisonOf(timed)] : []), CAVEAT];
}

function comparisonOf(pairs: readonly (readonly Timing[])[]): string {
  const ratio = geometricMean(pairs.map(([one, other]) => other.medianMillis / one.medianMillis));
  const [faster, slower] = ratio >= 1 ? pairs[0] : pairs[0].toReversed();
  const lead = formatFigure(Math.max(ratio, 1 / ratio));
  return `${faster.side} is ${lead} times as fast as ${slower.side}, by the geometric mean of the medians.`;
}

export function chartOf(measurements: readonly Measurement[], sides: readonly string[], concurrency: number): string {
  const title = `Median time of each query, from ${concurrency} ${concurrency === 1 ? 'client' : 'clients'}`;
  const lines = measurements.map(({ name, timings }) => ({ name, figures: timings.map((each) => each.medianMillis) }));
  return drawChart({ title, caption: CAVEAT, unit: 'ms', sides, lines });
}
