/** The specs of supervisors. They are in the catalog, so they survive and are restored with the data. */
import type { JsonObject } from '../base/json.js';
import type { Catalog } from './catalog.js';

const MOST_VERSIONS_PER_SUPERVISOR = 20;

export const NO_BROKER =
  'No Kafka broker is contacted. Events come only from produce(), or from POST /mini-druid/v1/topics/{topic}';

export interface Supervisor {
  readonly id: string;
  readonly dataSource: string;
  /** The topic, or the pattern of topics. */
  readonly source: string;
  readonly suspended: boolean;
  /** As Druid gives it back, without its secrets. */
  readonly spec: JsonObject;
}

export interface SupervisorChange {
  readonly id: string;
  readonly time: number;
  /** Absent if this terminated it. */
  readonly supervisor?: Supervisor;
}

/** Those that have not been terminated. */
export function supervisorsOf({ supervisorChanges }: Catalog): Supervisor[] {
  const latest = new Map(supervisorChanges.toReversed().map(({ id, supervisor }) => [id, supervisor]));
  return [...latest.values()].filter((supervisor) => supervisor !== undefined);
}

export function withSupervisorChange(catalog: Catalog, change: SupervisorChange): Catalog {
  const earlier = catalog.supervisorChanges;
  const forgotten = earlier.filter(({ id }) => id === change.id).slice(MOST_VERSIONS_PER_SUPERVISOR - 1);
  return { ...catalog, supervisorChanges: [change, ...earlier.filter((other) => !forgotten.includes(other))] };
}

export function stateOf({ suspended }: Supervisor): string {
  return suspended ? 'SUSPENDED' : 'RUNNING';
}
