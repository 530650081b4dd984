/** Reads a load's source, of any kind, into raw tables. */
import { invalidInput } from '../base/errors.js';
import type { Execution } from '../engine/execution.js';
import { type Batch, Batcher, type Overflow } from './batches.js';
import { type OnProgress, readInputs } from './read/read.js';
import { type TaskOrigin, withInputs } from './source.js';
import { leavesOf } from './spec/input.js';
import type { IngestSpec } from './spec/spec.js';
import { readStoredRows } from './stored-rows.js';

export interface GatherOptions {
  readonly origin: TaskOrigin;
  /** Fails a load that would lose rows unless its spec allows that, where Druid's task would succeed. */
  readonly failOnLoss: boolean;
  readonly onProgress?: OnProgress;
}

/** Gives the last batch. Any before it go to `overflow`, and without that, one batch has every row. */
export async function gatherRows(
  spec: IngestSpec,
  { origin, failOnLoss, onProgress }: GatherOptions,
  execution: Execution,
  overflow?: Overflow,
): Promise<Batch> {
  const batcher = new Batcher(execution, overflow);
  for (const source of leavesOf(spec.source)) {
    if (source.type === 'druid') {
      const hasRows = await readStoredRows(source, spec, batcher);
      if (hasRows || !failOnLoss) continue;
      throw invalidInput('inputSource', `${source.dataSource} has no data in the interval; check both`);
    }
    await withInputs(source, origin, execution.signal, async (inputs) => {
      if (failOnLoss && inputs.length === 0) {
        throw invalidInput('inputSource', 'no file matches its filter or prefixes');
      }
      await readInputs(inputs, spec, batcher, onProgress);
    });
  }
  return batcher.finish();
}
