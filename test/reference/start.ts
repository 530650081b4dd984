/** `npm run druid [-- --port N --tuned]`: runs a real Apache Druid until interrupted. */
import { parseArgs } from 'node:util';
import { startDruid } from './launch.js';
import { DEFAULT_PORT } from './services.js';

const { values } = parseArgs({
  options: { port: { type: 'string', default: String(DEFAULT_PORT) }, tuned: { type: 'boolean' } },
});
const { client, folder, millisToStart } = await startDruid({ port: Number(values.port), timesQueries: values.tuned });
console.log(
  `Apache Druid ${await client.version()} is ready at ${client.url} after ${millisToStart} ms (process ${process.pid}, logs in ${folder})`,
);
