/** The window functions that depend only on where a row stands in its partition. */
import type { Scope } from '../../base/memory.js';
import type { Vector } from '../../segment/vector.js';
import type { Ranking } from '../window-plan.js';
import type { SortedRows } from './runs.js';

export function rank(ranking: Ranking, sorted: SortedRows, scope: Scope): Vector {
  const { rowCount } = sorted;
  const isFraction = ranking.kind === 'percentRank' || ranking.kind === 'cumeDist';
  const values = isFraction ? scope.allocate(Float64Array, rowCount) : scope.allocate(Int32Array, rowCount);
  if (ranking.kind === 'rowNumber') dealIntoTiles(values, sorted, rowCount);
  else if (ranking.kind === 'ntile') dealIntoTiles(values, sorted, ranking.buckets);
  else rankPeers(values, sorted, RANK_OF_PEERS[ranking.kind]);
  if (isFraction) return { kind: 'numbers', type: 'DOUBLE', values };
  return { kind: 'numbers', type: 'LONG', values, range: { min: 0, max: rowCount } };
}

/** The arguments count within the partition: rows before these peers, rows through them, earlier runs, and all rows. */
type RankOfPeers = (before: number, through: number, earlierRuns: number, size: number) => number;

const RANK_OF_PEERS = {
  rank: (before) => before + 1,
  denseRank: (_before, _through, earlierRuns) => earlierRuns + 1,
  percentRank: (before, _through, _earlierRuns, size) => before / Math.max(1, size - 1),
  cumeDist: (_before, through, _earlierRuns, size) => through / size,
} satisfies Record<string, RankOfPeers>;

function rankPeers(values: Int32Array | Float64Array, sorted: SortedRows, rankOf: RankOfPeers): void {
  const { partitions } = sorted;
  const peers = sorted.peers();
  let run = 0;
  for (let partition = 1; partition < partitions.length; partition++) {
    const first = partitions[partition - 1];
    const beyond = partitions[partition];
    for (const firstRun = run; peers[run] < beyond; run++) {
      const value = rankOf(peers[run] - first, peers[run + 1] - first, run - firstRun, beyond - first);
      for (let row = peers[run]; row < peers[run + 1]; row++) values[row] = value;
    }
  }
}

/** The first tiles get a row more when the rows do not divide evenly. With tiles to spare, this numbers the rows. */
function dealIntoTiles(values: Int32Array | Float64Array, { partitions }: SortedRows, tileCount: number): void {
  let row = 0;
  for (let partition = 1; partition < partitions.length; partition++) {
    const size = partitions[partition] - row;
    const rowsEach = Math.floor(size / tileCount);
    const longerTiles = size % tileCount;
    for (let tile = 1; row < partitions[partition]; tile++) {
      const end = row + rowsEach + Number(tile <= longerTiles);
      while (row < end) values[row++] = tile;
    }
  }
}
