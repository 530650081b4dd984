/** Gives every group a slot: computed from the keys when they have few combinations, and otherwise found by hashing. */
import { bind } from '../../expression/bind.js';
import { column, type Expr } from '../../expression/expr.js';
import { type Column, lazyColumn, vectorNamed, withColumns } from '../../segment/table.js';
import type { Vector } from '../../segment/vector.js';
import { columnOf } from '../evaluate.js';
import type { Execution } from '../execution.js';
import { narrow } from '../select-rows.js';
import { rowsIn, type Span } from '../spans.js';
import { unusedName, type View } from '../view.js';
import { type DenseKey, denseKey } from './dense-keys.js';
import { type Partitioned, partitionRows } from './partition.js';
import { timeRuns } from './time-runs.js';

/** Each lane has slots of its own, and the slots that any row reached are the groups. */
export interface DenseGrouping {
  readonly kind: 'dense';
  readonly view: View;
  readonly keys: readonly DenseKey[];
  readonly slotCount: number;
  /** The view's spans, split and tagged by time bucket when that is a key. */
  readonly spans: readonly Span[];
  /** All the rows of a span have one slot, which is its tag. */
  readonly isSlotPerSpan: boolean;
}

/** Every slot is a group, and belongs to one partition, so the lanes share the slots. */
export interface SparseGrouping extends Partitioned {
  readonly kind: 'sparse';
  readonly view: View;
  readonly keys: readonly Vector[];
  readonly slotCount: number;
}

export type Grouping = DenseGrouping | SparseGrouping;

const ALWAYS_DENSE_SLOTS = 2 ** 12;
/** Beyond this, a filter runs first, since the rows that pass it may be too few for so many slots. */
const MOST_SLOTS_BEFORE_FILTERING = 2 ** 16;
const MOST_DENSE_SLOTS = 2 ** 23;

/** `keys` are over the columns of the view's table. */
export async function groupRows(view: View, keys: readonly Expr[], execution: Execution): Promise<Grouping> {
  const direct = await groupDensely(view, keys, execution);
  if (direct) return direct;
  const narrowed = await narrow(view, execution);
  const filteredFirst = view.conditions.length > 0 && (await groupDensely(narrowed, keys, execution));
  if (filteredFirst) return filteredFirst;

  const computed = new Map<string, Column>();
  for (const [index, key] of keys.entries()) {
    const runs = await timeRuns(bind(key, narrowed.table, execution.lookups), narrowed, execution);
    const keyColumn = runs ? lazyColumn(runs.column) : await columnOf(key, narrowed.table, execution);
    computed.set(unusedName(narrowed.table, `key ${index}`), keyColumn);
  }
  const keyed = { ...narrowed, table: withColumns(narrowed.table, computed) };
  // A key of many possible values may turn out to have few.
  const byResult = await groupDensely(keyed, [...computed.keys()].map(column), execution);
  if (byResult) return byResult;

  const vectors = [...computed.keys()].map((name) => vectorNamed(keyed.table, name));
  const partitioned = await partitionRows(vectors, keyed.table.rowCount, execution);
  return { kind: 'sparse', view: keyed, keys: vectors, slotCount: partitioned.firstRows.length, ...partitioned };
}

async function groupDensely(view: View, exprs: readonly Expr[], execution: Execution) {
  // A key that numbers the rows, as a rollup's may, has one more slot for null.
  const mostForRows = Math.min(MOST_DENSE_SLOTS, Math.max(ALWAYS_DENSE_SLOTS, rowsIn(view.spans) + 1));
  const mostSlots = view.conditions.length > 0 ? Math.min(mostForRows, MOST_SLOTS_BEFORE_FILTERING) : mostForRows;
  const keys: DenseKey[] = [];
  let spans: readonly Span[] | undefined;
  let slotCount = 1;
  for (const expr of exprs) {
    const bound = bind(expr, view.table, execution.lookups);
    const runs = spans ? undefined : await timeRuns(bound, view, execution);
    const key = runs?.key ?? (await denseKey(bound, view, execution));
    if (!key || slotCount * key.size > mostSlots) return undefined;
    spans ??= runs?.spans;
    slotCount *= key.size;
    keys.push(key);
  }
  const isSlotPerSpan = keys.length === (spans ? 1 : 0);
  return { kind: 'dense', view, keys, slotCount, spans: spans ?? view.spans, isSlotPerSpan } satisfies DenseGrouping;
}
