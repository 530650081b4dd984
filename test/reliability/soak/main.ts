/** `npm run soak -- [--seconds N] [--clients N] [--heavy-rows N] [--health-millis N] [--seed S]` */
import { parseArgs } from 'node:util';
import { soak } from './soak.js';

/** The first minutes fill caches, the journal and the history of tasks. */
const FEWEST_SECONDS_TO_JUDGE_MEMORY = 300;
const MOST_GROWTH = 1.2;

const text = (value: string) => ({ type: 'string', default: value }) as const;
const { values: flags } = parseArgs({
  options: {
    seconds: text('600'),
    clients: text('32'),
    'heavy-rows': text('1000000'),
    'health-millis': text('100'),
    seed: text('1'),
  },
});
const seconds = Number(flags.seconds);
const options = { seconds, clients: Number(flags.clients), heavyRows: Number(flags['heavy-rows']), seed: flags.seed };
const { counts, faults, samples, healthMillis } = await soak(options);

const quantile = (values: number[], share: number) =>
  Math.round(values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))]);
const spread = (values: number[]) => ({
  median: quantile(values, 0.5),
  p99: quantile(values, 0.99),
  most: quantile(values, 1),
});

console.log(counts);
console.log('/status/health, ms:', spread(healthMillis));
console.log("The longest turn of the server's main thread, CPU ms:", spread(samples.map((it) => it.longestStall)));
if (quantile(healthMillis, 1) > Number(flags['health-millis'])) faults.push('/status/health was slow');

const quarters = Object.values(Object.groupBy(samples, (_, at) => Math.floor((4 * at) / samples.length)));
// The heap holds least just after a collection.
for (const [name, share] of Object.entries({ rss: 0.5, heapUsed: 0 })) {
  const megabytesOf = (quarter) => quarter.map((sample) => sample[name] / 2 ** 20);
  const megabytes = quarters.map((quarter) => quantile(megabytesOf(quarter), share));
  console.log(`${name} in each quarter, MiB:`, megabytes);
  const grows = megabytes[3] > MOST_GROWTH * megabytes[1];
  if (seconds >= FEWEST_SECONDS_TO_JUDGE_MEMORY && grows) faults.push(`${name} grows`);
}
console.log(`${faults.length} faults`, [...new Set(faults)].slice(0, 20));
process.exitCode = faults.length > 0 ? 1 : 0;
