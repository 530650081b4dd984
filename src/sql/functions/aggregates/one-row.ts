/** The aggregates that take the value of one row: the earliest, the latest, any or the only one. */
import { invalidInput } from '../../../base/errors.js';
import { documented } from '../../../expression/functions/define.js';
import { pairedTypeOf } from '../../../sketch/time-pair.js';
import { nativeTypeOf, type SqlType, sqlTypeOf, type Typed } from '../../types.js';
import type { AggregateCall, BoundAggregate, SqlAggregate, SqlCall } from '../definition.js';
import { flagAt, isNumber, mismatch, wholeNumberAt } from './arguments.js';
import { nativeAggregate } from './native.js';

type End = 'First' | 'Last';

/** Whatever is neither a number nor text comes out as text, even a time. */
function resultTypeOf({ type }: Typed): SqlType {
  const paired = pairedTypeOf(nativeTypeOf(type));
  if (paired) return sqlTypeOf(paired);
  return isNumber(type) || type === 'CHAR' ? type : 'VARCHAR';
}

/** Only the aggregators of strings read `options`. */
function inOneRow({ args: [arg], session }: SqlCall, row: End | 'Any', options: object, time?: Typed): BoundAggregate {
  const type = resultTypeOf(arg);
  const spec = { type: `${nativeTypeOf(type).toLowerCase()}${row}`, ...options };
  return nativeAggregate({ spec, value: arg.expr, time: time?.expr, type }, session);
}

function atEnd(site: SqlCall, end: End, time: Typed, sizePosition: number): BoundAggregate {
  if (time.type !== 'TIMESTAMP') throw mismatch(time, 'a TIMESTAMP to order by, which MILLIS_TO_TIMESTAMP can make');
  return inOneRow(site, end, { maxStringBytes: wholeNumberAt(site, sizePosition, 'maxBytesPerValue') }, time);
}

function timeOf({ node, timeColumn }: AggregateCall): Typed {
  const time = timeColumn();
  if (time) return time;
  const problem = 'LATEST and EARLIEST aggregators implicitly depend on the __time column, and these rows have none';
  throw invalidInput('', `${problem}; name the time with ${node.name}_BY`);
}

function endAggregates(name: string, end: End): SqlAggregate[] {
  const summary = `The value in the row with the ${name.toLowerCase()}`;
  return [
    {
      ...documented(`${name}(expr[, maxBytesPerValue])`, `${summary} \`__time\`.`),
      bind: (site) => atEnd(site, end, timeOf(site), 1),
    },
    {
      ...documented(`${name}_BY(expr, timestamp[, maxBytesPerValue])`, `${summary} \`timestamp\`.`),
      bind: (site) => atEnd(site, end, site.args[1], 2),
    },
  ];
}

function anyValue(site: SqlCall): BoundAggregate {
  return inOneRow(site, 'Any', {
    maxStringBytes: wholeNumberAt(site, 1, 'maxBytesPerValue'),
    aggregateMultipleValues: flagAt(site, 2, 'aggregateMultipleValues'),
  });
}

function singleValue({ args: [{ expr, type }], session }: SqlCall): BoundAggregate {
  return nativeAggregate({ spec: { type: 'singleValue', columnType: nativeTypeOf(type) }, value: expr, type }, session);
}

export const ONE_ROW_AGGREGATES: readonly SqlAggregate[] = [
  ...endAggregates('EARLIEST', 'First'),
  ...endAggregates('LATEST', 'Last'),
  {
    ...documented(
      'ANY_VALUE(expr[, maxBytesPerValue[, aggregateMultipleValues]])',
      'The value in any one row, which may be null.',
    ),
    bind: anyValue,
  },
  { ...documented('SINGLE_VALUE(expr)', 'The value in the only row. A second row is an error.'), bind: singleValue },
];
