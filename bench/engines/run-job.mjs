/** Does the job in its argument, prints the reply and exits. */
/** @import { Engine, Job, JobResult, Reply } from './protocol.js' */

/** @type {Job} */
const job = JSON.parse(process.argv[2]);
const { open } = await import(`./${job.engine}.mjs`);

const start = performance.now();
/** @type {Engine} */
const engine = await open(job);
/** @type {Reply<JobResult>} */
let reply;
try {
  if (job.load) await engine.load(job.load);
  const loadMillis = performance.now() - start;
  const body = job.question ? (await engine.ask(job.question)).body : [];
  reply = { value: { loadMillis, peakMegabytes: (process.resourceUsage().maxRSS * 1024) / 1e6, body } };
} catch (error) {
  reply = { error: String(error) };
}
await engine.close();
process.stdout.write(JSON.stringify(reply));
