import { summaryLines } from '../summary.js';
import { HEADER_BYTES } from './bytes.js';
import type { Quantiles } from './sketch.js';

const grouped = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');
const percent = (share: number): string => `${(100 * share).toFixed(3)}%`;

/** Java's `%12.6e`, whose exponent has at least two digits. */
function scientific(value: number): string {
  const text = value.toExponential(6).replace(/(?<=e[+-])\d$/, '0$&');
  return text.padStart(12);
}

/** The text of `quantilesDoublesSketchToString`. The sizes are those that the sketch would have in Druid. */
export function describeQuantiles({ k, count, buffered, min, max }: Quantiles): string {
  const isEmpty = count === 0;
  const pattern = Math.floor(count / (2 * k)).toString(2);
  const levels = pattern === '0' ? 0 : pattern.length;
  const fullLevels = pattern.replaceAll('0', '').length;
  const retained = buffered + fullLevels * k;
  const capacity = levels > 0 ? (2 + levels) * k : Math.max(4, 2 ** Math.ceil(Math.log2(count)));
  const bytesFor = (values: number) => grouped(isEmpty ? 8 : HEADER_BYTES + 8 * values);
  const lines = summaryLines(3, 29, {
    Empty: isEmpty,
    'Memory, Capacity bytes': 'false, ',
    'Estimation Mode': levels > 0,
    K: grouped(k),
    N: grouped(count),
    'Levels (Needed, Total, Valid)': `${levels}, ${levels}, ${fullLevels}`,
    'Level Bit Pattern': pattern,
    BaseBufferCount: grouped(buffered),
    'Combined Buffer Capacity': grouped(capacity),
    'Retained Items': grouped(retained),
    'Compact Storage Bytes': bytesFor(retained),
    'Updatable Storage Bytes': bytesFor(capacity),
    // DataSketches' empirical fits, at 99% confidence.
    'Normalized Rank Error': percent(1.576 / k ** 0.9726),
    'Normalized Rank Error (PMF)': percent(1.854 / k ** 0.9657),
    'Min Item': scientific(isEmpty ? Number.NaN : min),
    'Max Item': scientific(isEmpty ? Number.NaN : max),
  });
  return `\n### Quantiles HeapUpdateDoublesSketch SUMMARY: \n${lines}### END SKETCH SUMMARY\n`;
}
