/** Estimates and unions of HLL sketches. In each, null counts as the empty sketch. */
import type { Long } from '../../../base/types.js';
import { HLL_TYPE } from '../../../sketch/formats.js';
import {
  createHll,
  describeHll,
  estimateHll,
  type Hll,
  type HllType,
  hllBounds,
  mergeHll,
} from '../../../sketch/hll.js';
import { type Argument, type FunctionDefinition, MANY } from '../../definition.js';
import { documented, toInt } from '../define.js';
import { sketchFromText } from './serialized.js';
import { expectType, questionsTo } from './sketch-argument.js';

export interface HllShape {
  readonly lgK: number;
  readonly tgtHllType: HllType;
}

/** Druid takes the base64 of an HLL sketch wherever a function wants the sketch. */
type Operand = Hll | string | null;

function expectOperand(argument: Argument): void {
  if (argument.type !== 'STRING') expectType(argument, HLL_TYPE);
}

function sketchOf(operand: Operand): Hll | null {
  return typeof operand === 'string' ? (sketchFromText(operand, HLL_TYPE) as Hll | null) : operand;
}

function estimate(operand: Operand, isRounded?: number | null): number {
  const sketch = sketchOf(operand);
  if (sketch === null) return 0;
  return (isRounded ?? 0) > 0 ? Math.round(estimateHll(sketch)) : estimateHll(sketch);
}

function estimateWithBounds(operand: Operand, deviations: Long | null = 1): number[] {
  const sketch = sketchOf(operand);
  if (sketch === null) return [0, 0, 0];
  const { lower, upper } = hllBounds(sketch, toInt(deviations));
  return [estimateHll(sketch), lower, upper];
}

function union(operands: readonly Operand[], { lgK, tgtHllType }: HllShape): Hll {
  const result = createHll(lgK, tgtHllType);
  for (const sketch of operands.map(sketchOf)) if (sketch !== null) mergeHll(result, sketch);
  return result;
}

const question = questionsTo<Hll>(HLL_TYPE);

export const HLL_FUNCTIONS: readonly FunctionDefinition[] = [
  {
    ...documented('hll_sketch_estimate(sketch[, round])', 'The distinct count that an HLL sketch estimates.'),
    implement: ([sketch]) => {
      expectOperand(sketch);
      return { type: 'DOUBLE', argTypes: [undefined, 'CONDITION'], acceptsNull: true, run: estimate };
    },
  },
  {
    ...documented(
      'hll_sketch_estimate_with_error_bounds(sketch[, deviations])',
      'The estimate of an HLL sketch, and its lower and upper bounds at 1 (the default), 2 or 3 standard deviations.',
    ),
    implement: ([sketch]) => {
      expectOperand(sketch);
      return { type: 'ARRAY<DOUBLE>', argTypes: [undefined, 'LONG'], acceptsNull: true, run: estimateWithBounds };
    },
  },
  question('hll_sketch_text', 'STRING', describeHll),
  // Druid stores the sketch of no values as null.
  question('hll_sketch_unless_empty', HLL_TYPE, (sketch) => (estimateHll(sketch) === 0 ? null : sketch)),
  {
    name: 'hll_sketch_union',
    arity: [0, MANY],
    implement: (sketches, shape: HllShape) => {
      sketches.forEach(expectOperand);
      return { type: HLL_TYPE, acceptsNull: true, run: (...operands: Operand[]) => union(operands, shape) };
    },
  },
];
