/** Retention rules as a request gives them. Each comes out in the form that Druid shows, with its defaults filled in. */
import * as v from 'valibot';
import { notSupported } from '../base/errors.js';
import { byType, flag, integer, mapOf, object } from '../base/schema.js';
import { DEFAULT_REPLICANTS, type Rule } from '../store/rules.js';
import { formatInterval } from '../time/interval.js';
import { formatPeriod } from '../time/period.js';
import { intervalSchema, periodSchema } from '../time/schema.js';

const period = v.pipe(
  periodSchema,
  v.check((parts) => Object.values(parts).every((part) => part >= 0), 'a rule counts back; remove the minus sign'),
  v.transform(formatPeriod),
);
const BY_INTERVAL = { interval: v.pipe(intervalSchema, v.transform(formatInterval)) };
const BY_PERIOD = { period, includeFuture: v.nullish(flag, true) };
const REPLICAS = { tieredReplicants: v.nullish(mapOf(integer(0))), useDefaultTierForNull: v.nullish(flag, true) };

type Replicas = v.InferOutput<v.ObjectSchema<typeof REPLICAS, undefined>>;

function withReplicas<Fields extends Replicas>(fields: Fields) {
  const { tieredReplicants: given, useDefaultTierForNull } = fields;
  const fallback = useDefaultTierForNull ? DEFAULT_REPLICANTS : {};
  const tieredReplicants = given ? Object.fromEntries(given) : fallback;
  if (!Object.values(tieredReplicants).some(Boolean)) {
    throw notSupported('A load rule with no replicas, which keeps data in deep storage only,');
  }
  return { ...fields, tieredReplicants };
}

function tagged<Fields extends object, const Type extends Rule['type']>(type: Type) {
  return v.transform((fields: Fields) => ({ ...fields, type }));
}

const ruleSchema: v.GenericSchema<unknown, Rule> = byType(
  { noun: 'rule' },
  {
    loadForever: v.pipe(object(REPLICAS), v.transform(withReplicas), tagged('loadForever')),
    loadByInterval: v.pipe(
      object({ ...BY_INTERVAL, ...REPLICAS }),
      v.transform(withReplicas),
      tagged('loadByInterval'),
    ),
    loadByPeriod: v.pipe(object({ ...BY_PERIOD, ...REPLICAS }), v.transform(withReplicas), tagged('loadByPeriod')),
    broadcastForever: v.pipe(object({}), tagged('broadcastForever')),
    broadcastByInterval: v.pipe(object(BY_INTERVAL), tagged('broadcastByInterval')),
    broadcastByPeriod: v.pipe(object(BY_PERIOD), tagged('broadcastByPeriod')),
    dropForever: v.pipe(object({}), tagged('dropForever')),
    dropByInterval: v.pipe(object(BY_INTERVAL), tagged('dropByInterval')),
    dropByPeriod: v.pipe(object(BY_PERIOD), tagged('dropByPeriod')),
    dropBeforeByPeriod: v.pipe(object({ period }), tagged('dropBeforeByPeriod')),
  },
);

export const rulesSchema = v.array(ruleSchema);
