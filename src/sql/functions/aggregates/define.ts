/** How the aggregates are written down: a usage, what each argument must be, and the folds. */
import { eachValue } from '../../../expression/expr.js';
import { documented } from '../../../expression/functions/define.js';
import type { Typed } from '../../types.js';
import { literalValue } from '../constants.js';
import type { SqlAggregate } from '../definition.js';
import { conform, literalOf, NUMBER, type Operand } from '../operands.js';

export type Bind = SqlAggregate['bind'];

export function aggregate(usage: string, summary: string, operands: readonly Operand[], bind: Bind): SqlAggregate {
  return {
    ...documented(usage, summary),
    bind: (given) => {
      const args = given.args.map((arg, index) => {
        const value = conform(arg, operands[index], index + 1, given.session);
        // An implied cast reads each value of a multi-value string, as a written one does.
        return value !== arg && value.expr.kind === 'call' ? { ...value, expr: eachValue(value.expr) } : value;
      });
      return bind({ ...given, args });
    },
  };
}

/** A size, or another number that configures an aggregator. */
export const SETTING = literalOf(NUMBER);

/** The value of an optional `SETTING`. As in Druid, a fraction is dropped. */
export function wholeSetting(arg: Typed | undefined): number | undefined {
  return arg && Math.trunc(Number(literalValue(arg)));
}
