/** Writes the sample data files that the specs in data/ load. Run it with `npm run sample`. */
import { generateEdits } from './edits.js';
import { generateSales } from './sales.js';
import { writeRows } from './write.js';

await writeRows('data/edits.json.gz', generateEdits({ rows: 7000, days: 3 }));

const sales = [...generateSales({ rows: 500, days: 3 })];
await writeRows(
  'data/sales.csv',
  sales.map(({ tags, sizes, shipping, ...flatColumns }) => flatColumns),
);
