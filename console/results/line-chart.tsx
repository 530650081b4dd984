import { useLayoutEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import { isJsonLong } from '../../src/base/json.js';
import { colorOf, isDark } from '../shell/theme.js';
import { formatCount } from '../ui/format.js';
import { useSize } from '../ui/use-size.js';
import type { Lines } from './chart-data.js';
import type { ExactNumber } from './table.js';

const SECOND = 1000;
const DAY = 86_400 * SECOND;
/** From a least step between ticks: the label, and what is added where the year, the month or the day changes. */
const TIME_LABELS = [
  [365 * DAY, '{YYYY}', null, null, null, null, null, null, 1],
  [28 * DAY, '{MMM}', '\n{YYYY}', null, null, null, null, null, 1],
  [DAY, '{D} {MMM}', '\n{YYYY}', null, null, null, null, null, 1],
  [60 * SECOND, '{HH}:{mm}', '\n{D} {MMM} {YYYY}', null, '\n{D} {MMM}', null, null, null, 1],
  [SECOND, '{HH}:{mm}:{ss}', '\n{D} {MMM} {YYYY}', null, '\n{D} {MMM}', null, null, null, 1],
  [1, '{mm}:{ss}.{fff}', '\n{D} {MMM} {YYYY} {HH}h', null, null, null, null, null, 1],
];
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });
const scientific = new Intl.NumberFormat('en', { notation: 'scientific' });
const precise = new Intl.NumberFormat('en', { maximumSignificantDigits: 15 });

/** Dragging zooms in, and a double click zooms out. */
export function LineChart({ data }: { data: Lines }) {
  const area = useRef<HTMLDivElement>(null);
  const legend = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const size = useSize(area);
  useLayoutEffect(() => {
    const options = { ...optionsFor(data), ...size };
    const mount = (_plot: uPlot, table: HTMLElement) => legend.current?.replaceChildren(table);
    const heights = data.lines.map(({ values }) => values.map((value) => (value === null ? null : Number(value))));
    plot.current = new uPlot({ ...options, legend: { mount } }, [data.times, ...heights], area.current as HTMLElement);
    return () => plot.current?.destroy();
  }, [data, isDark.value]);
  useLayoutEffect(() => plot.current?.setSize(size), [size]);
  return (
    <>
      <div ref={area} class="lines" role="img" aria-label="Line chart" />
      <div ref={legend} class="lines-legend" />
    </>
  );
}

function optionsFor({ times, lines }: Lines): Omit<uPlot.Options, 'width' | 'height'> {
  const axis = {
    stroke: colorOf('--muted'),
    font: `12px ${getComputedStyle(document.body).fontFamily}`,
    grid: { stroke: colorOf('--faint-line'), width: 1 },
    ticks: { show: false },
    gap: 10,
  };
  const series = lines.map(({ label, values }, index): uPlot.Series => {
    const stroke = colorOf(`--series-${index + 1}`);
    return {
      label,
      stroke,
      width: 2,
      spanGaps: true,
      fill: lines.length === 1 ? `color-mix(in srgb, ${stroke} 12%, transparent)` : undefined,
      points: { size: 5, fill: stroke, space: 16 },
      value: legendEntry(values, legendText),
    };
  });
  const timeSeries: uPlot.Series = {
    label: 'Time',
    value: legendEntry(times, (time) => new Date(time).toISOString().replace('.000Z', 'Z')),
  };
  return {
    ms: 1,
    tzDate: (time) => uPlot.tzDate(new Date(time), 'Etc/UTC'),
    padding: [12, 28, 0, 0],
    cursor: { y: false },
    series: [timeSeries, ...series],
    scales: { y: { range: { min: { pad: 0.05, soft: 0, mode: 1 }, max: { pad: 0.05, soft: 0, mode: 1 } } } },
    axes: [
      { ...axis, values: TIME_LABELS, space: 80, size: 48, grid: { show: false } },
      { ...axis, size: 60, values: (_plot, ticks) => ticks.map(tickText) },
    ],
  };
}

/** Words for large numbers end at trillions. */
function tickText(tick: number): string {
  return (Math.abs(tick) < 1e15 ? compact : scientific).format(tick);
}

/** A long keeps every digit, and a double loses the noise of its last two. */
function legendText(value: ExactNumber): string {
  return isJsonLong(value) ? formatCount(value) : precise.format(value);
}

/** The legend has the values under the pointer, and without one the latest. */
function legendEntry<T>(values: readonly (T | null)[], format: (value: T) => string): uPlot.Series.Value {
  return (_plot, _value, _series, index) => {
    const value = values[index ?? values.length - 1];
    return value === null ? 'null' : format(value);
  };
}
