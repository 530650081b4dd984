import { ChartColumn } from 'lucide-preact';
import { useMemo, useState } from 'preact/hooks';
import { formatCount } from '../ui/format.js';
import { Empty } from '../ui/notices.js';
import { BarChart } from './bar-chart.js';
import { type ChartShape, chartShapeOf, linesOf, MOST_BARS, MOST_LINES } from './chart-data.js';
import { LineChart } from './line-chart.js';
import type { Table } from './table.js';

export function Chart({ table }: { table: Table }) {
  const shape = useMemo(() => chartShapeOf(table), [table]);
  if (shape) return <ShapedChart table={table} shape={shape} />;
  return (
    <Empty icon={ChartColumn} title="Nothing to chart">
      <p>A time and a number make lines. A text and a number make bars.</p>
    </Empty>
  );
}

function ShapedChart({ table, shape }: { table: Table; shape: ChartShape }) {
  const { time, labels, measures } = shape;
  const canShowAll = time !== undefined && labels.length === 0;
  const [chosen, setChosen] = useState<number>();
  const measure = chosen ?? measures[0];
  const showsAll = canShowAll && chosen === undefined;
  const lines = useMemo(
    () => (time === undefined ? undefined : linesOf(table, shape, time, showsAll ? measures : [measure])),
    [table, shape, showsAll, measure],
  );
  const nameOf = (index: number) => table.columns[index].name;
  const notes = [
    labels.length > 0 && `by ${labels.map(nameOf).join(' and ')}`,
    lines && 'over time, in UTC',
    lines && lines.lineCount > MOST_LINES && `the largest ${MOST_LINES} of ${formatCount(lines.lineCount)}`,
    lines?.isSummed && 'rows at the same time are summed',
    !lines && table.rows.length > MOST_BARS && `the first ${MOST_BARS} of ${formatCount(table.rows.length)} rows`,
  ];
  return (
    <figure class="chart">
      <figcaption class="row">
        {measures.length === 1 ? (
          <strong>{nameOf(measure)}</strong>
        ) : (
          <select
            aria-label="Measure"
            value={showsAll ? '' : measure}
            onChange={({ currentTarget: { value } }) => setChosen(value === '' ? undefined : Number(value))}
          >
            {canShowAll && <option value="">All numbers</option>}
            {measures.map((index) => (
              <option key={index} value={index}>
                {nameOf(index)}
              </option>
            ))}
          </select>
        )}
        <span class="muted">{notes.filter(Boolean).join(' · ')}</span>
      </figcaption>
      {lines ? <LineChart data={lines} /> : <BarChart table={table} shape={shape} measure={measure} />}
    </figure>
  );
}
