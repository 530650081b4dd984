/** Does the job in its argument, prints the reply and exits. */
/** @import { Engine, Job, JobResult, Reply } from './protocol.js' */
import { importEngine } from './import-engine.mjs';

/** @type {Job} */
const job = JSON.parse(process.argv[2]);
const { open } = await importEngine(job.engine);

const start = performance.now();
/** @type {Engine} */
const engine = await open(job);
/** @type {Reply<JobResult>} */
let reply;
try {
  if (job.load) await engine.load(job.load);
  const loadMillis = performance.now() - start;
  const answer = job.question ? await engine.ask(job.question) : { millis: 0, body: [] };
  reply = { value: { loadMillis, peakMegabytes: (process.resourceUsage().maxRSS * 1024) / 1e6, ...answer } };
} catch (error) {
  reply = { error: String(error) };
}
await engine.close();
process.stdout.write(JSON.stringify(reply));
