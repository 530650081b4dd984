import { ArrowDown, ArrowUp } from 'lucide-preact';
import type { TargetedKeyboardEvent } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { sumOf } from '../../src/base/collections.js';
import { type Json, textOfJson } from '../../src/base/json.js';
import type { Column } from '../api/catalog.js';
import { kindOfType } from '../ui/column-kind.js';
import { CopyButton } from '../ui/copy-button.js';
import { TypeIcon } from '../ui/type-icon.js';
import { useSize } from '../ui/use-size.js';
import { cellText, columnWidths } from './column-widths.js';
import { type CellPlace, placeAfterKey, ROW_HEIGHT, rowsInView, scrollToCell } from './grid-layout.js';
import { nextOrder, type Order, sortRows } from './sort.js';
import type { Table } from './table.js';

/** A table of any length. A click or the arrow keys choose a cell, whose whole value then shows below. */
export function Grid({ table, label }: { table: Table; label: string }) {
  const scroller = useRef<HTMLElement>(null);
  const { height } = useSize(scroller);
  const [scrollTop, setScrollTop] = useState(0);
  const [order, setOrder] = useState<Order>();
  const [chosen, setChosen] = useState<CellPlace>();
  const { columns } = table;
  const rows = useMemo(() => sortRows(table.rows, order), [table, order]);
  const widths = useMemo(() => columnWidths(table), [table]);
  const classes = columns.map(({ type }) => (kindOfType(type) === 'number' ? 'number' : ''));
  const { from, to } = rowsInView(scrollTop, height, rows.length);
  // Showing the whole value takes some of the height, and may cover the cell.
  useLayoutEffect(() => {
    if (chosen && scroller.current) scrollToCell(scroller.current, chosen, widths);
  }, [chosen, height]);

  const move = (event: TargetedKeyboardEvent<HTMLElement>) => {
    if (event.key === 'Escape') setChosen(undefined);
    const place = placeAfterKey(event.key, chosen, table, height);
    if (!place) return;
    event.preventDefault();
    setChosen(place);
  };
  const cell = (value: Json, row: number, column: number) => (
    <td
      class={`${classes[column]} ${chosen?.row === row && chosen.column === column ? 'chosen' : ''}`}
      onPointerUp={() => setChosen({ row, column })}
    >
      {value === null ? <span class="null">null</span> : cellText(value)}
    </td>
  );
  const margins = { marginTop: `${from * ROW_HEIGHT}px`, marginBottom: `${(rows.length - to) * ROW_HEIGHT}px` };

  return (
    <div class="grid">
      <section
        ref={scroller}
        class="grid-scroller"
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: The keys scroll it, and choose its cells.
        tabIndex={0}
        onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
        onKeyDown={move}
      >
        <table
          aria-rowcount={rows.length + 1}
          style={{ '--columns': widths.map((width) => `${width}px`).join(' '), width: `${sumOf(widths, Number)}px` }}
        >
          <thead>
            <tr>
              <th class="row-number" aria-label="Row" />
              {columns.map((column, index) => (
                <Heading
                  column={column}
                  direction={order?.column === index ? order.direction : undefined}
                  isTabStop={index === (chosen?.column ?? 0)}
                  onSort={() => setOrder(nextOrder(order, index))}
                />
              ))}
            </tr>
          </thead>
          <tbody style={margins}>
            {rows.slice(from, to).map((values, offset) => (
              <tr key={from + offset} aria-rowindex={from + offset + 2}>
                <th class="row-number" scope="row">
                  {from + offset + 1}
                </th>
                {values.map((value, column) => cell(value, from + offset, column))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {chosen && <WholeValue column={columns[chosen.column]} value={rows[chosen.row][chosen.column]} />}
    </div>
  );
}

interface HeadingProps {
  readonly column: Column;
  readonly direction: Order['direction'] | undefined;
  /** Only the chosen column's is, so that Tab gets past a wide table. */
  readonly isTabStop: boolean;
  readonly onSort: () => void;
}

function Heading({ column: { name, type }, direction, isTabStop, onSort }: HeadingProps) {
  return (
    <th scope="col" class={kindOfType(type) === 'number' ? 'number' : ''} aria-sort={direction}>
      <button type="button" title={`${name}: ${type}`} tabIndex={isTabStop ? 0 : -1} onClick={onSort}>
        <TypeIcon type={type} />
        <span class="clipped">{name}</span>
        {direction && (direction === 'ascending' ? <ArrowUp /> : <ArrowDown />)}
      </button>
    </th>
  );
}

function WholeValue({ column, value }: { column: Column; value: Json }) {
  return (
    <div class="whole-value">
      <span class="muted clipped">{column.name}</span>
      <output class={value === null ? 'null' : ''}>{textOfJson(value)}</output>
      <CopyButton text={() => textOfJson(value)} label="Copy the value" isIconOnly />
    </div>
  );
}
