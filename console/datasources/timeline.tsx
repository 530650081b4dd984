import { useMemo, useState } from 'preact/hooks';
import { sumOf } from '../../src/base/collections.js';
import type { JsonObject } from '../../src/base/json.js';
import type { Segment } from '../api/datasources.js';
import { Grid } from '../results/grid.js';
import { tableOfObjects } from '../results/table.js';
import { counted, formatBytes, formatUtc, percent } from '../ui/format.js';
import { Tabs } from '../ui/tabs.js';

const TABS = ['Timeline', 'List'] as const;

/** The segments of one interval. */
interface Chunk {
  readonly from: number;
  readonly to: number;
  readonly rowCount: number;
  readonly description: string;
}

/** `segments` are in the order of their starts, and there is at least one. */
export function Timeline({ segments }: { segments: readonly Segment[] }) {
  const [tab, setTab] = useState<(typeof TABS)[number]>('Timeline');
  const table = useMemo(() => tableOfObjects(segments.map((segment): JsonObject => ({ ...segment }))), [segments]);
  return (
    <section class="stack tight" aria-label="Segments">
      <div class="row">
        <h3 class="grow">Segments</h3>
        <Tabs label="Segments" names={TABS} selected={tab} onSelect={setTab} />
      </div>
      <div class="card segments">
        {tab === 'Timeline' ? <Bars segments={segments} /> : <Grid table={table} label="List of segments" />}
      </div>
    </section>
  );
}

function Bars({ segments }: { segments: readonly Segment[] }) {
  const [caption, setCaption] = useState<string>();
  const { bars, from, to } = useMemo(() => {
    const chunks = [...Map.groupBy(segments, ({ start, end }) => start + end).values()].map(chunkOf);
    const { from } = chunks[0];
    const to = chunks.reduce((latest, chunk) => Math.max(latest, chunk.to), from);
    const mostRows = chunks.reduce((most, { rowCount }) => Math.max(most, rowCount), 0);
    const bars = chunks.map((chunk) => (
      <span
        key={chunk.description}
        style={{
          left: percent(chunk.from - from, to - from),
          width: percent(chunk.to - chunk.from, to - from),
        }}
        onPointerEnter={() => setCaption(chunk.description)}
        onPointerLeave={() => setCaption(undefined)}
      >
        <span class="timeline-bar" style={{ height: percent(chunk.rowCount, mostRows) }}>
          {counted(chunk.rowCount, 'row')}
        </span>
      </span>
    ));
    return { bars, from, to };
  }, [segments]);
  return (
    <figure class="timeline">
      <figcaption class={`clipped ${caption ? '' : 'muted'}`}>{caption ?? 'Rows in each interval'}</figcaption>
      <div class="timeline-bars" role="img" aria-label={`A timeline of ${counted(bars.length, 'interval')}`}>
        {bars}
      </div>
      <div class="row spread muted">
        {[from, (from + to) / 2, to].map((time) => (
          <span key={time}>{timeText(time)}</span>
        ))}
      </div>
    </figure>
  );
}

/** Druid's eternity starts and ends beyond the range of a `Date`. */
const LATEST_DATE = 8.64e15;

function millisOf(iso: string): number {
  const millis = Date.parse(iso);
  return Number.isNaN(millis) ? LATEST_DATE * (iso.startsWith('-') ? -1 : 1) : millis;
}

function timeText(millis: number): string {
  return Math.abs(millis) === LATEST_DATE ? 'for ever' : formatUtc(new Date(millis).toISOString());
}

function chunkOf(segments: Segment[]): Chunk {
  const [from, to] = [segments[0].start, segments[0].end].map(millisOf);
  const rowCount = sumOf(segments, (segment) => segment.num_rows);
  const facts = [
    `${timeText(from)} to ${timeText(to)}`,
    counted(rowCount, 'row'),
    formatBytes(sumOf(segments, ({ size }) => size)),
    counted(segments.length, 'segment'),
  ];
  return { from, to, rowCount, description: facts.join(' · ') };
}
