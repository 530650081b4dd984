/** The build runs this on the entry in its argument, to leave the bytecode of a typical short use of the library. */
import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const { MiniDruid } = await import(pathToFileURL(process.argv[2]).href);
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

await using druid = await MiniDruid.open();
await druid.ingest(readJson('data/edits-index.json'));
await druid.ingest(readJson('data/sales-index-hadoop.json'));
for (const name of readdirSync('data/queries')) await druid.query(readJson(`data/queries/${name}`));
await druid.sql('SELECT page, COUNT(*) AS edits FROM "sample-edits" GROUP BY 1 ORDER BY 2 DESC LIMIT 5');
