/**
 * Druid's serialized hyperUnique, big-endian. The header is the version, the offset, the count of non-zero registers
 * (2 bytes), and the overflow slot's rank and bucket (2 bytes); version 0 has only the offset and the count. A dense
 * body is 1024 pairs of registers, the even bucket in the high half of each byte. A sparse body has an entry for each
 * non-zero pair, its position in the dense form (2 bytes) and the pair, and is padded to one entry per register.
 */
import { corruptSketch } from '../serialized.js';
import { BUCKETS, bucketOf, HIGHEST_RANK, observationOf, rankOf } from './observation.js';
import { addObservation, countZeroRegisters, HIGHEST_REGISTER, type HyperUnique, toDense } from './sketch.js';

const VERSION = 1;
const HEADER_BYTES = 7;
const VERSION_0_HEADER_BYTES = 3;
const PAIRS = BUCKETS / 2;
const ENTRY_BYTES = 3;
const FEWEST_DENSE_REGISTERS = 128;

export function hyperUniqueToBytes(sketch: HyperUnique): Uint8Array {
  if (typeof sketch === 'number' && rankOf(sketch) <= HIGHEST_REGISTER) return writeList(sketch === 0 ? [] : [sketch]);
  if (Array.isArray(sketch)) return writeList(sketch.toSorted((a, b) => bucketOf(a) - bucketOf(b)));
  const { ranks, offset, zeroRegisters, overflow } = toDense(sketch);
  const registers = BUCKETS - zeroRegisters;
  const bytes = allocate(registers, offset, overflow);
  let at = HEADER_BYTES;
  for (let index = 0; index < PAIRS; index++) {
    const pair = ((ranks[2 * index] - offset) << 4) | (ranks[2 * index + 1] - offset);
    if (registers >= FEWEST_DENSE_REGISTERS) {
      bytes[at++] = pair;
    } else if (pair !== 0) {
      writeUint16(bytes, at, HEADER_BYTES + index);
      bytes[at + 2] = pair;
      at += ENTRY_BYTES;
    }
  }
  return bytes;
}

/** `observations` are in order of bucket. */
function writeList(observations: readonly number[]): Uint8Array {
  const bytes = allocate(observations.length, 0, 0);
  let at = HEADER_BYTES - ENTRY_BYTES;
  let previousIndex = -1;
  for (const observation of observations) {
    const bucket = bucketOf(observation);
    const index = bucket >> 1;
    if (index !== previousIndex) at += ENTRY_BYTES;
    previousIndex = index;
    writeUint16(bytes, at, HEADER_BYTES + index);
    bytes[at + 2] |= rankOf(observation) << (bucket % 2 === 0 ? 4 : 0);
  }
  return bytes;
}

/** A header, followed by a body of zeros. */
function allocate(registers: number, offset: number, overflow: number): Uint8Array {
  const bytes = new Uint8Array(HEADER_BYTES + (registers < FEWEST_DENSE_REGISTERS ? registers * ENTRY_BYTES : PAIRS));
  bytes[0] = VERSION;
  bytes[1] = offset;
  writeUint16(bytes, 2, registers);
  bytes[4] = rankOf(overflow);
  writeUint16(bytes, 5, bucketOf(overflow));
  return bytes;
}

export function hyperUniqueFromBytes(bytes: Uint8Array): HyperUnique {
  if (bytes.length === 0) return 0;
  // Version 0 has no version byte, and is known by its length.
  if (bytes.length % ENTRY_BYTES === 0 || bytes.length === VERSION_0_HEADER_BYTES + PAIRS) {
    return readBody(bytes, VERSION_0_HEADER_BYTES, bytes[0], 0);
  }
  if (bytes.length < HEADER_BYTES) throw corrupt(`it has only ${bytes.length} bytes`);
  if (bytes[0] !== VERSION) throw corrupt(`its version is ${bytes[0]}`);
  const rank = bytes[4];
  const bucket = readUint16(bytes, 5);
  if (rank > HIGHEST_RANK || bucket >= BUCKETS) throw corrupt(`it has rank ${rank} in bucket ${bucket}`);
  return readBody(bytes, HEADER_BYTES, bytes[1], rank === 0 ? 0 : observationOf(bucket, rank));
}

function readBody(bytes: Uint8Array, start: number, offset: number, overflow: number): HyperUnique {
  if (offset > HIGHEST_RANK) throw corrupt(`its register offset is ${offset}`);
  const isDense = bytes.length - start === PAIRS;
  if (!isDense && (bytes.length - start) % ENTRY_BYTES !== 0) throw corrupt(`no sketch has ${bytes.length} bytes`);
  if (!isDense && offset === 0) return addObservation(readSparse(bytes, start), overflow);

  const sketch = toDense(isDense ? 0 : readSparse(bytes, start));
  const { ranks } = sketch;
  for (let index = 0; isDense && index < PAIRS; index++) {
    ranks[2 * index] = bytes[start + index] >> 4;
    ranks[2 * index + 1] = bytes[start + index] & HIGHEST_REGISTER;
  }
  for (let bucket = 0; offset > 0 && bucket < BUCKETS; bucket++) ranks[bucket] += offset;
  sketch.offset = offset;
  sketch.overflow = overflow;
  countZeroRegisters(sketch);
  return sketch;
}

/** The registers of a sparse body, as if the offset were 0. */
function readSparse(bytes: Uint8Array, start: number): HyperUnique {
  let sketch: HyperUnique = 0;
  for (let at = start; at < bytes.length; at += ENTRY_BYTES) {
    const pair = bytes[at + 2];
    if (pair === 0) continue;
    const index = readUint16(bytes, at) - start;
    if (index < 0 || index >= PAIRS) throw corrupt(`it names register pair ${index} of ${PAIRS}`);
    const evenRank = pair >> 4;
    const oddRank = pair & HIGHEST_REGISTER;
    if (evenRank > 0) sketch = addObservation(sketch, observationOf(2 * index, evenRank));
    if (oddRank > 0) sketch = addObservation(sketch, observationOf(2 * index + 1, oddRank));
  }
  return sketch;
}

function readUint16(bytes: Uint8Array, at: number): number {
  return (bytes[at] << 8) | bytes[at + 1];
}

function writeUint16(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = value >> 8;
  bytes[at + 1] = value;
}

function corrupt(reason: string): Error {
  return corruptSketch('hyperUnique', reason);
}
