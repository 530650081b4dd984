/** The plans of a native query. It may choose one by the result of another, so only running it shows them. */
import type { Plan } from '../engine/plan.js';
import { type PreparedQuery, prepareQuery } from '../query/run-query.js';
import { describePlan } from '../sql/explain.js';
import type { Database } from './database.js';

/** Some queries run a plan for each segment. */
const MOST_PLANS = 10;

/** In the order in which they ran. The query stops at its first rows, and raises no warning. */
export async function explainNative(database: Database, input: unknown, signal: AbortSignal): Promise<object[]> {
  const plans: object[] = [];
  const onPlan = (plan: Plan) => {
    if (plans.length < MOST_PLANS) plans.push(describePlan(plan));
  };
  const ignore = () => {};
  const query = prepareQuery(input, ignore);
  const observed: PreparedQuery = {
    ...query,
    run: (environment, render) => query.run({ ...environment, onPlan }, render),
  };
  const { pieces } = database.run(observed, ignore, ignore, signal);
  await pieces.next();
  await pieces.return();
  return plans;
}
