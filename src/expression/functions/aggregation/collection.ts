/** The state of the aggregates that gather values, and what is read from it once every row is in. */
import { naturalOrder } from '../../../base/compare.js';
import { limitExceeded } from '../../../base/errors.js';
import { arrayOf, type ColumnType, type Value } from '../../../base/types.js';
import type { FunctionDefinition } from '../../definition.js';

export const COLLECTION_TYPE = 'COMPLEX<collection>';

export interface Collection {
  readonly values: Value[];
  /** What tells the values apart, when they are to be distinct. */
  readonly keys?: Set<Value>;
  /** The size of `values`, as Druid counts it. It is kept only when there is a limit. */
  bytes: number;
}

export interface Collecting {
  readonly elementType: ColumnType;
  readonly isDistinct: boolean;
  readonly keepsNull?: boolean;
  readonly maxSizeBytes?: number;
}

/** The limit is enforced here, and not while adding, since a window may merge rows that no frame holds together. */
function arrayReader({ elementType, isDistinct, maxSizeBytes = Number.POSITIVE_INFINITY }: Collecting) {
  const compare = naturalOrder(elementType);
  return ({ values, bytes }: Collection): Value[] | null => {
    if (bytes > maxSizeBytes) {
      const problem = `Exceeded memory usage when aggregating: the values take more than ${maxSizeBytes} bytes`;
      throw limitExceeded(`${problem}; pass a larger maxSizeBytes as the aggregate's last argument`);
    }
    if (values.length === 0) return null;
    return isDistinct ? [...values].sort(compare) : values;
  };
}

export const COLLECTION_FUNCTIONS: readonly FunctionDefinition[] = [
  {
    name: 'collected_array',
    arity: [1, 1],
    implement: (_, collecting: Collecting) => ({ type: arrayOf(collecting.elementType), run: arrayReader(collecting) }),
  },
];
