/** What `import 'mini-druid'` loads in Node. */
import type * as Library from '../index.js';
import { runEntry } from './bytecode.js';

export const { MiniDruid, DruidError, IngestError } = runEntry('index.js') as typeof Library;
