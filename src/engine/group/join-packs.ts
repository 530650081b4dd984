/**
 * Grouped by a string of many values, each pack gives nearly as many groups as all of them do, and aggregating those again
 * costs as much as the rows did. The scans below such an aggregate read their large packs as one table instead.
 */
import type { Fold } from '../../aggregate/fold.js';
import { THETA_REDUCER } from '../../aggregate/theta.js';
import { sumOf } from '../../base/collections.js';
import type { Expr } from '../../expression/expr.js';
import { schemaOf } from '../../segment/joined-packs.js';
import type { Pack } from '../../segment/pack.js';
import type { Environment } from '../execution.js';
import { columnsOfAll } from '../optimize/columns.js';
import type { NamedExpr, Plan, PlanOf } from '../plan.js';

/** Smaller packs come and go with each write to a stream, and every change would join all the rest again. */
const FEWEST_ROWS = 2 ** 16;
const FEWEST_ENTRIES = 2 ** 13;
/** A joined column holds all the rows of its packs, which is wasteful for a scan of much less than that. */
const LEAST_SHARE_SCANNED = 1 / 2;
/** Grouping a table takes a few times its size. */
const TABLES_IN_MEMORY_LIMIT = 6;
/** With these, no column outgrows an arena. */
const MOST_BYTES = 2 ** 30;
const MOST_ROWS = 2 ** 26;

/** The aggregate's input, with the packs to join named in its scans. */
export function inputWithJoinedPacks({ input, keys, folds }: PlanOf<'aggregate'>, environment: Environment): Plan {
  const grouped = [...keys.map(({ expr }) => expr), ...folds.flatMap(({ fold }) => distinctInputsOf(fold))];
  return joinPacksFor(columnsOfAll(grouped), input, environment);
}

/** What the fold keeps a set of. */
function distinctInputsOf(fold: Fold): readonly Expr[] {
  if (fold.kind === 'countDistinct') return [fold.input];
  return fold.kind === 'reduce' && fold.reducer === THETA_REDUCER.name ? fold.inputs : [];
}

/** `grouped` names columns of the plan's output. */
function joinPacksFor(grouped: readonly string[], plan: Plan, environment: Environment): Plan {
  if (grouped.length === 0) return plan;
  const below = (input: Plan, computed: readonly NamedExpr[] = []) => {
    const sourcesOf = (name: string) => {
      const found = computed.find((column) => column.name === name);
      return found ? columnsOfAll([found.expr]) : [name];
    };
    return joinPacksFor([...new Set(grouped.flatMap(sourcesOf))], input, environment);
  };
  switch (plan.kind) {
    case 'scan':
      return { ...plan, grouped, joinedPacks: packsToJoin(plan, grouped, environment) };
    case 'filter':
    case 'watch':
      return { ...plan, input: below(plan.input) };
    case 'project':
      return { ...plan, input: below(plan.input, plan.columns) };
    case 'unnest':
      return { ...plan, input: below(plan.input, [plan.column]) };
    case 'join':
      return { ...plan, left: below(plan.left) };
    case 'union':
      return { ...plan, inputs: plan.inputs.map((input) => below(input)) };
    default:
      return plan;
  }
}

/** Runs of packs, in the order in which the scan meets them. */
function packsToJoin({ slices }: PlanOf<'scan'>, grouped: readonly string[], { snapshot, memory }: Environment) {
  const segmentsByPack = Map.groupBy(new Set(slices.map(({ segment }) => segment)), (one) => snapshot.packOf(one));
  if (segmentsByPack.size < 2) return [];
  const mostBytes = Math.min(MOST_BYTES, memory.limitBytes / TABLES_IN_MEMORY_LIMIT);
  const fits = (run: readonly Pack[]) =>
    sumOf(run, ({ bytes }) => bytes) <= mostBytes && sumOf(run, ({ rowCount }) => rowCount) <= MOST_ROWS;
  const runs: Pack[][] = [[]];
  for (const [pack, segments] of segmentsByPack) {
    const isMostlyScanned = sumOf(segments, ({ rowCount }) => rowCount) >= pack.rowCount * LEAST_SHARE_SCANNED;
    const run = runs[runs.length - 1];
    if (pack.rowCount < FEWEST_ROWS || !isMostlyScanned || !hasManyValues(pack, grouped)) runs.push([]);
    else if (run.length > 0 && schemaOf(run[0]) === schemaOf(pack) && fits([...run, pack])) run.push(pack);
    else runs.push([pack]);
  }
  return runs.filter((run) => run.length > 1);
}

function hasManyValues({ columns }: Pack, names: readonly string[]): boolean {
  return columns.some(({ name, type, dictionary }) => {
    const entries = dictionary?.offsets.count ?? 0;
    return type === 'STRING' && entries >= FEWEST_ENTRIES && names.includes(name);
  });
}
