/** Invented readings of a fleet of servers: mostly numbers, with a few tags. Delete bench/.data after changing them. */
import { Random } from '../data/generator/random.js';
import { type Extent, times } from '../data/generator/times.js';
import { NAMES, WORDS } from '../data/generator/words.js';

export const ZONES = NAMES.slice(600, 612);
export const SERVICES = WORDS.slice(700, 740);
export const HOSTS = Array.from({ length: 2000 }, (_, index) => {
  const random = Random.of(5, index);
  return { host: `host-${index}`, zone: random.favour(ZONES, 3), service: random.favour(SERVICES, 5) };
});

export function* generateReadings(extent: Extent) {
  const random = new Random(2027);
  for (const time of times(random, extent)) {
    yield {
      time,
      ...random.pick(HOSTS),
      cpu: 100 * random.next() ** 2,
      latency: -40 * Math.log(1 - random.next()),
      temperature: random.chance(0.9) ? random.between(300, 900) / 10 : null,
      requests: random.rank(5000, 50),
      errors: random.chance(0.03) ? 1 + random.rank(50) : 0,
      bytes: random.rank(2 ** 33, 1000),
    };
  }
}
