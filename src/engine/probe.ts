/** Measures a plan as it runs. The probes form a tree like the plan's, which grows as each node opens its inputs. */
import type { Segment } from '../store/catalog.js';
import type { Execution } from './execution.js';
import type { Plan } from './plan.js';
import { selectRows } from './select-rows.js';
import { rowsIn } from './spans.js';
import type { Part, View } from './view.js';

/** What a whole query has touched. */
export interface Touched {
  readonly dataSources: Set<string>;
  readonly segments: Set<Segment>;
}

export class Probe {
  /** In the order in which they were first opened. */
  readonly inputs = new Map<Plan, Probe>();
  /** With the time of the inputs. */
  millis = 0;
  rows = 0;

  constructor(
    readonly touched: Touched = { dataSources: new Set(), segments: new Set() },
    /** By a view's conditions and spans, which a projection hands on as they are. */
    private readonly counts = new WeakMap<View['conditions'], WeakMap<View['spans'], number>>(),
  ) {}

  /** Opens a part of `plan`, which is an input of this probe's node. */
  async open(plan: Plan, part: Part, execution: Execution): Promise<View> {
    const probe = this.inputs.getOrInsertComputed(plan, () => new Probe(this.touched, this.counts));
    const start = performance.now();
    const view = await part({ ...execution, probe });
    probe.rows += await this.count(view, execution);
    probe.millis += performance.now() - start;
    return view;
  }

  /** A filter only runs inside the loop of a later node, so counting its rows takes a pass of its own. */
  private async count(view: View, execution: Execution): Promise<number> {
    if (view.conditions.length === 0) return rowsIn(view.spans);
    const bySpans = this.counts.getOrInsertComputed(view.conditions, () => new WeakMap());
    const count = bySpans.get(view.spans) ?? (await selectRows(view, execution)).length;
    bySpans.set(view.spans, count);
    return count;
  }
}
