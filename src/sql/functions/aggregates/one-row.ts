/** The aggregates that take the value of one row: the earliest, the latest, any or the only one. */
import { invalidInput } from '../../../base/errors.js';
import { pairedTypeOf } from '../../../sketch/time-pair.js';
import { isSqlChar, isSqlNumber, nativeTypeOf, type SqlType, sqlTypeOf, type Typed } from '../../types.js';
import { literalValue } from '../constants.js';
import type { AggregateCall, BoundAggregate, SqlAggregate, SqlCall } from '../definition.js';
import { ANY, literalOf, TIMESTAMP } from '../operands.js';
import { aggregate, SETTING, wholeSetting } from './define.js';
import { nativeAggregate } from './native.js';

type End = 'First' | 'Last';

const FLAG = literalOf({ noun: 'TRUE or FALSE', fits: (type) => type === 'BOOLEAN' });

/** Whatever is neither a number nor text comes out as text, even a time. */
function resultTypeOf({ type }: Typed): SqlType {
  const paired = pairedTypeOf(nativeTypeOf(type));
  if (paired) return sqlTypeOf(paired);
  return isSqlNumber(type) || isSqlChar(type) ? type : 'VARCHAR';
}

/** Only the aggregators of strings read `options`. */
function inOneRow({ args: [arg], session }: SqlCall, row: End | 'Any', options: object, time?: Typed): BoundAggregate {
  const type = resultTypeOf(arg);
  const spec = { type: `${nativeTypeOf(type).toLowerCase()}${row}`, ...options };
  return nativeAggregate({ spec, value: arg.expr, time: time?.expr, type }, session);
}

function timeOf({ node, timeColumn }: AggregateCall): Typed {
  const time = timeColumn();
  if (time?.type === 'TIMESTAMP') return time;
  const problem = 'LATEST and EARLIEST aggregators implicitly depend on the __time column';
  const found = time ? `here it is of type ${time.type}` : 'these rows have none';
  throw invalidInput('', `${problem}, and ${found}; give a TIMESTAMP to ${node.name}_BY`);
}

function endAggregates(name: string, end: End): SqlAggregate[] {
  const summary = `The value in the row with the ${name.toLowerCase()}`;
  const atEnd = (site: SqlCall, time: Typed, size?: Typed) =>
    inOneRow(site, end, { maxStringBytes: wholeSetting(size) }, time);
  return [
    aggregate(`${name}(expr[, maxBytesPerValue])`, `${summary} \`__time\`.`, [ANY, SETTING], (site) =>
      atEnd(site, timeOf(site), site.args[1]),
    ),
    aggregate(
      `${name}_BY(expr, timestamp[, maxBytesPerValue])`,
      `${summary} \`timestamp\`.`,
      [ANY, TIMESTAMP, SETTING],
      (site) => atEnd(site, site.args[1], site.args[2]),
    ),
  ];
}

function anyValue(site: SqlCall): BoundAggregate {
  const [, size, takesAll] = site.args;
  const aggregateMultipleValues = !takesAll || Boolean(literalValue(takesAll));
  return inOneRow(site, 'Any', { maxStringBytes: wholeSetting(size), aggregateMultipleValues });
}

function singleValue({ args: [{ expr, type }], session }: SqlCall): BoundAggregate {
  return nativeAggregate({ spec: { type: 'singleValue', columnType: nativeTypeOf(type) }, value: expr, type }, session);
}

export const ONE_ROW_AGGREGATES: readonly SqlAggregate[] = [
  ...endAggregates('EARLIEST', 'First'),
  ...endAggregates('LATEST', 'Last'),
  aggregate(
    'ANY_VALUE(expr[, maxBytesPerValue[, aggregateMultipleValues]])',
    'The value in any one row, which may be null.',
    [ANY, SETTING, FLAG],
    anyValue,
  ),
  aggregate('SINGLE_VALUE(expr)', 'The value in the only row. A second row is an error.', [ANY], singleValue),
];
