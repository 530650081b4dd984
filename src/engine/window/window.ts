/** The window operator. */
import { notSupported } from '../../base/errors.js';
import type { Execution } from '../execution.js';
import type { PlanOf } from '../plan.js';
import type { Part, View } from '../view.js';

export async function window(_parts: readonly Part[], _plan: PlanOf<'window'>, _execution: Execution): Promise<View> {
  throw notSupported('A window function');
}
