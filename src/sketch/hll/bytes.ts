/**
 * DataSketches' serialized HLL sketch, little-endian. It opens with the preamble's size in 4-byte words, the version,
 * the family, lgK, the log of its table's length, the flags, a list's count or the registers' base, and the mode with
 * the type. A list goes on with its coupons, and a set with its count first. Registers follow three doubles (the
 * running estimate and the two partial sums) and two counts (registers at the base, and exceptions). HLL_4 stores each
 * rank above the base, or 15 for an exception, and lists the exceptions last, as coupons.
 */
import {
  COMPACT_FLAG,
  corruptSketch,
  EMPTY_FLAG,
  requireBytes,
  SHORTEST_PREAMBLE_BYTES,
  viewOf,
} from '../serialized.js';
import { HIGHEST_RANK, isList, LONGEST_LIST, packCoupon, rankOf } from './coupons.js';
import { summarizeRanks } from './ranks.js';
import {
  addCoupon,
  createHll,
  createRegisters,
  HLL_TYPES,
  type Hll,
  type HllRegisters,
  type HllType,
  LARGEST_LG_K,
  SMALLEST_LG_K,
} from './sketch.js';

const KIND = 'HLL';
const VERSION = 1;
const FAMILY = 7;
const OUT_OF_ORDER_FLAG = 16;
const [LIST_MODE, SET_MODE, REGISTER_MODE] = [0, 1, 2];
const PREAMBLE_BYTES_BY_MODE = [8, 12, 40];
const AT = { lgK: 3, lgLength: 4, flags: 5, listCount: 6, base: 6, modeAndType: 7, setCount: 8 };
const REGISTERS_AT = { hipEstimate: 8, partialSums: 16, countAtBase: 32, exceptionCount: 36, ranks: 40 };
const COUPON_BYTES = 4;
const REGISTER_BITS = { HLL_4: 4, HLL_6: 6, HLL_8: 8 };
const EXCEPTION = 15;
/** The log of the length at which DataSketches starts its table of exceptions, from lgK 4. */
const LG_EXCEPTION_TABLE = [2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 10, 11, 12, 13];

/** Six-bit registers get a spare byte, so that any of them can be read with 16 bits. */
function registerBytes({ lgK, type }: Hll): number {
  return (REGISTER_BITS[type] << lgK) / 8 + Number(type === 'HLL_6');
}

export function registerHeader(ranks: Uint8Array, type: HllType) {
  const { counts, partialSums } = summarizeRanks(ranks);
  const base = type === 'HLL_4' ? counts.findIndex((count) => count > 0) : 0;
  return { base, countAtBase: counts[base], partialSums };
}

/** The compact form. */
export function hllToBytes(sketch: Hll): Uint8Array {
  return sketch.registers === null ? writeCoupons(sketch) : writeRegisters(sketch, sketch.registers);
}

/** A preamble with the fields common to all modes, then `gap` zeros, then the coupons. */
function layOut({ lgK, type }: Hll, mode: number, gap: number, coupons: readonly number[]): Uint8Array {
  const preambleBytes = PREAMBLE_BYTES_BY_MODE[mode];
  const bytes = new Uint8Array(preambleBytes + gap + COUPON_BYTES * coupons.length);
  bytes.set([preambleBytes / 4, VERSION, FAMILY, lgK, 0, COMPACT_FLAG, 0, (HLL_TYPES.indexOf(type) << 2) | mode]);
  const view = viewOf(bytes);
  for (let i = 0; i < coupons.length; i++) view.setInt32(preambleBytes + gap + COUPON_BYTES * i, coupons[i], true);
  return bytes;
}

function writeCoupons(sketch: Hll): Uint8Array {
  const { coupons, couponCount } = sketch;
  if (isList(coupons)) {
    const bytes = layOut(sketch, LIST_MODE, 0, coupons);
    bytes[AT.lgLength] = Math.log2(LONGEST_LIST + 1);
    bytes[AT.listCount] = couponCount;
    if (couponCount === 0) bytes[AT.flags] |= EMPTY_FLAG;
    return bytes;
  }
  const held = coupons.filter((coupon) => coupon !== 0);
  const bytes = layOut(sketch, SET_MODE, 0, held);
  bytes[AT.lgLength] = Math.log2(coupons.length);
  viewOf(bytes).setUint32(AT.setCount, couponCount, true);
  return bytes;
}

function writeRegisters(sketch: Hll, { ranks, hasHistory, hipEstimate }: HllRegisters): Uint8Array {
  const { base, countAtBase, partialSums } = registerHeader(ranks, sketch.type);
  const bits = REGISTER_BITS[sketch.type];
  const packed = new Uint8Array(registerBytes(sketch));
  const exceptions: number[] = [];
  for (let slot = 0; slot < ranks.length; slot++) {
    const isException = sketch.type === 'HLL_4' && ranks[slot] - base >= EXCEPTION;
    if (isException) exceptions.push(packCoupon(slot, ranks[slot]));
    const bit = slot * bits;
    const shifted = (isException ? EXCEPTION : ranks[slot] - base) << (bit & 7);
    packed[bit >> 3] |= shifted;
    if (shifted > 0xff) packed[(bit >> 3) + 1] = shifted >> 8;
  }

  const bytes = layOut(sketch, REGISTER_MODE, packed.length, exceptions);
  const view = viewOf(bytes);
  if (exceptions.length > 0) {
    const lgLengthNeeded = Math.ceil(Math.log2((4 * exceptions.length) / 3));
    bytes[AT.lgLength] = Math.max(LG_EXCEPTION_TABLE[sketch.lgK - SMALLEST_LG_K], lgLengthNeeded);
  }
  // The wider types have just one form, which DataSketches calls updatable.
  if (sketch.type !== 'HLL_4') bytes[AT.flags] &= ~COMPACT_FLAG;
  if (!hasHistory) bytes[AT.flags] |= OUT_OF_ORDER_FLAG;
  bytes[AT.base] = base;
  view.setFloat64(REGISTERS_AT.hipEstimate, hipEstimate, true);
  view.setFloat64(REGISTERS_AT.partialSums, partialSums[0], true);
  view.setFloat64(REGISTERS_AT.partialSums + 8, partialSums[1], true);
  view.setUint32(REGISTERS_AT.countAtBase, countAtBase, true);
  view.setUint32(REGISTERS_AT.exceptionCount, exceptions.length, true);
  bytes.set(packed, REGISTERS_AT.ranks);
  return bytes;
}

/** Reads the compact and the updatable forms. */
export function hllFromBytes(bytes: Uint8Array): Hll {
  requireBytes(KIND, bytes, SHORTEST_PREAMBLE_BYTES);
  const lgK = bytes[AT.lgK];
  const mode = bytes[AT.modeAndType] & 3;
  const type = HLL_TYPES.at((bytes[AT.modeAndType] >> 2) & 3);
  if (bytes[2] !== FAMILY) throw corruptSketch(KIND, `its family is ${bytes[2]}`);
  if (bytes[1] !== VERSION) throw corruptSketch(KIND, `its version is ${bytes[1]}`);
  if (lgK < SMALLEST_LG_K || lgK > LARGEST_LG_K) throw corruptSketch(KIND, `its lgK is ${lgK}`);
  if (type === undefined || 4 * (bytes[0] & 0x3f) !== PREAMBLE_BYTES_BY_MODE[mode]) {
    throw corruptSketch(KIND, 'its mode or type is unknown');
  }
  requireBytes(KIND, bytes, PREAMBLE_BYTES_BY_MODE[mode]);

  const sketch = createHll(lgK, type);
  if (mode === REGISTER_MODE) {
    sketch.registers = readRegisters(bytes, sketch);
    return sketch;
  }
  const count = mode === LIST_MODE ? bytes[AT.listCount] : viewOf(bytes).getUint32(AT.setCount, true);
  for (const coupon of readCoupons(bytes, PREAMBLE_BYTES_BY_MODE[mode], count)) addCoupon(sketch, coupon);
  return sketch;
}

/** The updatable form keeps them in a table with zeros. */
function readCoupons(bytes: Uint8Array, start: number, count: number): number[] {
  if (count === 0) return [];
  const slots = bytes[AT.flags] & COMPACT_FLAG ? count : 2 ** bytes[AT.lgLength];
  requireBytes(KIND, bytes, start + COUPON_BYTES * slots);
  const view = viewOf(bytes);
  const coupons: number[] = [];
  for (let slot = 0; slot < slots; slot++) {
    const coupon = view.getInt32(start + COUPON_BYTES * slot, true);
    if (rankOf(coupon) > 0) coupons.push(coupon);
  }
  if (coupons.length !== count) throw corruptSketch(KIND, `it claims ${count} coupons and holds ${coupons.length}`);
  return coupons;
}

function readRegisters(bytes: Uint8Array, sketch: Hll): HllRegisters {
  const end = REGISTERS_AT.ranks + registerBytes(sketch);
  requireBytes(KIND, bytes, end);
  const view = viewOf(bytes);
  const bits = REGISTER_BITS[sketch.type];
  const base = sketch.type === 'HLL_4' ? bytes[AT.base] : 0;
  const ranks = new Uint8Array(1 << sketch.lgK);
  for (let slot = 0; slot < ranks.length; slot++) {
    const bit = slot * bits;
    const at = REGISTERS_AT.ranks + (bit >> 3);
    const window = sketch.type === 'HLL_6' ? view.getUint16(at, true) : bytes[at];
    const rank = base + ((window >> (bit & 7)) & ((1 << bits) - 1));
    if (rank > HIGHEST_RANK) throw corruptSketch(KIND, `it holds a rank of ${rank}`);
    ranks[slot] = rank;
  }
  const exceptionCount = sketch.type === 'HLL_4' ? view.getUint32(REGISTERS_AT.exceptionCount, true) : 0;
  for (const coupon of readCoupons(bytes, end, exceptionCount)) ranks[coupon & (ranks.length - 1)] = rankOf(coupon);

  if (bytes[AT.flags] & OUT_OF_ORDER_FLAG) return createRegisters(ranks, null);
  const hipEstimate = view.getFloat64(REGISTERS_AT.hipEstimate, true);
  if (!Number.isFinite(hipEstimate) || hipEstimate < 0) throw corruptSketch(KIND, `its estimate is ${hipEstimate}`);
  return createRegisters(ranks, hipEstimate);
}
