/** The entry file of a worker thread. */
import { type MessagePort, parentPort, threadId } from 'node:worker_threads';
import { reducerFunctions } from './aggregate/reducers.js';
import { adoptArenas } from './base/arena.js';
import { checkHeap } from './base/heap.js';
import type { Maker, Recipe } from './base/portable.js';
import { candidateKeeper } from './engine/sort/candidates.js';
import { bucketSorter } from './engine/sort/sort-buckets.js';
import { spanTaskMaker } from './engine/spans.js';
import {
  claimLanes,
  type JobMessage,
  type LaneMessage,
  type LaneTask,
  throwIfStopped,
  toErrorRecord,
} from './engine/threads/job.js';
import { plainData } from './expression/kernel.js';
import { emptyArray, entryReader, entrySearcher, helper, plainFunction } from './expression/runtime.js';
import { laneReader } from './ingest/read/lane.js';

const MAKERS: readonly Maker<never, unknown>[] = [
  bucketSorter,
  candidateKeeper,
  emptyArray,
  entryReader,
  entrySearcher,
  helper,
  laneReader,
  plainData,
  plainFunction,
  reducerFunctions,
  spanTaskMaker(follow),
];

function follow({ maker: name, input }: Recipe): unknown {
  const maker = MAKERS.find((candidate) => candidate.name === name);
  if (!maker) throw new Error(`The worker has no maker named ${name}`);
  return maker.make(input as never);
}

const MILLIS_BETWEEN_HEAP_CHECKS = 10;
let lastHeapCheck = 0;

const port = parentPort as MessagePort;

port.on('message', async ({ job, task: recipe, board, arenas }: JobMessage) => {
  adoptArenas(arenas);
  const checkpoint = async () => {
    throwIfStopped(board);
    if (performance.now() - lastHeapCheck < MILLIS_BETWEEN_HEAP_CHECKS) return;
    lastHeapCheck = performance.now();
    checkHeap(board);
  };
  let task: LaneTask<unknown> | undefined;
  for (const lane of claimLanes(board, threadId)) {
    try {
      // Only a claimed lane proves that the job is still open, and so that its memory is still its own.
      task ??= follow(recipe) as LaneTask<unknown>;
      port.postMessage({ job, lane, result: await task(lane, checkpoint) } satisfies LaneMessage);
    } catch (error) {
      port.postMessage({ job, lane, error: toErrorRecord(error) } satisfies LaneMessage);
    }
  }
});
