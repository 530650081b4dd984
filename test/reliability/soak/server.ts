/** The soak's server, in a process of its own so that it can tell its memory and how long it holds the main thread. */
import { MiniDruid } from '../../../src/index.js';

const [dataDir, inputRoot] = process.argv.slice(2);
const druid = await MiniDruid.open({ dataDir, threads: 2, memoryLimit: '1GB' });
const log = (line: string) => /^Task /.test(line) || console.error(line);
const { url } = await druid.listen({ port: 0, inputRoots: [inputRoot], log });

/** Unlike the clock, this does not count the time that other programs take. */
function cpuMillis(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

let lastTurn = cpuMillis();
let longestStall = 0;
setInterval(() => {
  longestStall = Math.max(longestStall, cpuMillis() - lastTurn);
  lastTurn = cpuMillis();
}, 2).unref();

process.on('message', () => {
  const { rss, heapUsed } = process.memoryUsage();
  process.send({ rss, heapUsed, longestStall });
  longestStall = 0;
});
process.on('disconnect', () => druid.close());
process.send({ url });
