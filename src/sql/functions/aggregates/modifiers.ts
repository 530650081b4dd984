/** What may be written in and after an aggregate's parentheses, besides its arguments. */
import { invalidInput } from '../../../base/errors.js';
import type { Call } from '../../syntax/tree.js';
import type { Session, SqlAggregate } from '../definition.js';

export function checkModifiers({ name, takesDistinct }: SqlAggregate, node: Call, session: Session): void {
  if (node.isStar && name !== 'COUNT') throw invalidInput('', `Only COUNT takes *; give ${name} a column`);
  if (node.orderBy?.length) {
    throw invalidInput('', `Aggregation [${name}] with ORDER BY is not supported; order the rows in a subquery`);
  }
  if (node.nullTreatment) {
    throw invalidInput('', `${name} does not take ${node.nullTreatment} NULLS; use FILTER to leave out nulls`);
  }
  if (node.isDistinct && !takesDistinct && session.useApproximateCountDistinct) {
    const problem = `Aggregation [${name}] with DISTINCT is not supported when useApproximateCountDistinct is enabled`;
    throw invalidInput('', `${problem}; set that to false in the context`);
  }
}
