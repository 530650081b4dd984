/** Builds the loop over the rows of a view that pass its conditions. */
import { bindCondition } from '../expression/bind.js';
import type { Bound } from '../expression/bound.js';
import { allOf, truthOf } from '../expression/code.js';
import { Generator } from '../expression/generate.js';
import { KernelBuilder } from '../expression/kernel.js';
import type { Execution } from './execution.js';
import { listedRows } from './listed-rows.js';
import { LEAST_ROWS_PER_LANE, lanesOf, rowsIn, runSpans, SPAN_PARAMETERS, type SpanKernel } from './spans.js';
import type { View } from './view.js';

/** Small enough for the selected rows, and their values, to stay in the first-level cache. */
const BLOCK_ROWS = 1024;

export class RowLoop {
  readonly kernel = new KernelBuilder();
  readonly generator: Generator;

  constructor(
    private readonly view: View,
    private readonly execution: Execution,
  ) {
    this.generator = new Generator(this.kernel, {
      table: view.table,
      scope: execution.scope,
      visits: rowsIn(view.spans),
    });
  }

  /** The conditions as two tests: those that need no branch, and the rest in their given order. */
  private tests(conditions: readonly Bound[]): { pure?: string; impure?: string } {
    const codes = conditions.map((condition) => this.generator.generate(condition));
    const join = (isPure: boolean) => {
      const tests = codes.filter((code) => code.isPure === isPure).map((code) => truthOf(code).isTrue);
      return tests.length === 0 ? undefined : allOf(tests, isPure);
    };
    return { pure: join(true), impure: join(false) };
  }

  /**
   * Statements that run `body` for each passing `row` of a span. A mispredicted branch costs more than the rest of a
   * row's work, so the pure conditions first list the rows that pass, without branching. A body that costs less than
   * listing a row can come as `masked` too, which runs for every row, with `mask` all ones if it passes and 0 if not.
   */
  forEachRow(body: string, masked?: string): string {
    const { view, execution } = this;
    const conditions = view.conditions.map((expr) => bindCondition(expr, view.table, execution.lookups));
    const listed = listedRows(conditions, view, execution);
    const { pure, impure } = this.tests(conditions.filter((condition) => condition !== listed?.condition));
    const guarded = impure ? `if (!${impure}) continue;\n${body}` : body;
    if (listed) return this.forEachListed(listed.rows, pure ? `if (!${pure}) continue;\n${guarded}` : guarded);
    if (!pure) return `for (let row = from; row < to; row++) {\n${guarded}\n}`;
    if (masked && !impure) return `for (let row = from; row < to; row++) {\nconst mask = 0 - ${pure};\n${masked}\n}`;
    const selected = this.kernel.scratch('selected', `new Int32Array(${BLOCK_ROWS})`);
    return `for (let start = from; start < to; start += ${BLOCK_ROWS}) {
      const end = Math.min(to, start + ${BLOCK_ROWS});
      let passed = 0;
      for (let row = start; row < end; row++) {
        ${selected}[passed] = row;
        passed = (passed + ${pure}) | 0;
      }
      for (let next = 0; next < passed; next++) {
        const row = ${selected}[next];
        ${guarded}
      }
    }`;
  }

  private forEachListed(rows: Int32Array, body: string): string {
    const { kernel } = this;
    if (rows.length < LEAST_ROWS_PER_LANE) kernel.keepLocal();
    const [rowAt, count] = [kernel.array(rows), kernel.number(rows.length)];
    return `{
      let next = 0;
      for (let end = ${count}; next < end; ) {
        const middle = (next + end) >> 1;
        if (${rowAt('middle')} < from) next = middle + 1;
        else end = middle;
      }
      for (let previousRow = -1; next < ${count}; next++) {
        const row = ${rowAt('next')};
        if (row >= to) break;
        if (row === previousRow) continue;
        previousRow = row;
        ${body}
      }
    }`;
  }

  /** `statements` must give the same result when they get a span in several pieces. */
  build(name: string, statements: string): SpanKernel {
    return { ...this.kernel.build(name, SPAN_PARAMETERS, statements), isPaced: this.kernel.hasCaptures };
  }

  /** Runs `body` for each passing row, and gives what each lane pushed to `output`. */
  run<Item>(name: string, body: string): Promise<Item[][]> {
    return runSpans(this.build(name, this.forEachRow(body)), lanesOf(this.view.spans, this.execution), this.execution);
  }
}
