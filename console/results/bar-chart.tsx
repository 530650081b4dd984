import { textOfJson } from '../../src/base/json.js';
import { percent } from '../ui/format.js';
import { type ChartShape, labelOf, MOST_BARS } from './chart-data.js';
import { numberOf, type Table } from './table.js';

/** A bar for each row, in the order of the rows. A negative one goes left of zero. */
export function BarChart({ table, shape, measure }: { table: Table; shape: ChartShape; measure: number }) {
  const rows = table.rows.slice(0, MOST_BARS);
  const values = rows.map((row) => Number(numberOf(row[measure])));
  const least = Math.min(0, ...values);
  const span = Math.max(0, ...values) - least;
  return (
    <ol class="bars" aria-label="Bar chart">
      {rows.map((row, index) => {
        const value = values[index];
        const label = labelOf(row, shape);
        const place = { marginLeft: percent(Math.min(value, 0) - least, span), width: percent(Math.abs(value), span) };
        return (
          <li>
            <span class="clipped" title={label}>
              {label}
            </span>
            <span class={`bar ${value < 0 ? 'negative' : ''}`} style={place} />
            <span class="number">{textOfJson(row[measure])}</span>
          </li>
        );
      })}
    </ol>
  );
}
