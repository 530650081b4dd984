/** Each operation leaves its arguments alone and returns a new sketch. */
import { HIGHEST_KEY } from './key.js';
import {
  addThetaKey,
  createSample,
  createTheta,
  hasKey,
  isEmptyTheta,
  keysBelow,
  LARGEST_SIZE,
  mergeTheta,
  type Theta,
  thetaOf,
} from './sketch.js';

export function unionTheta(sketches: readonly Theta[], size: number): Theta {
  const union = createTheta(size);
  for (const sketch of sketches) mergeTheta(union, sketch);
  return union;
}

export function intersectTheta(first: Theta, others: readonly Theta[]): Theta {
  return others.some(isEmptyTheta) ? createTheta(LARGEST_SIZE) : narrow(first, others, hasKey);
}

/** What is in `first` and in none of the `others`. */
export function subtractTheta(first: Theta, others: readonly Theta[]): Theta {
  return narrow(first, others, (other, key) => !hasKey(other, key));
}

/** Keeps the keys of `first` that pass against each of the `others`, below the lowest theta. */
function narrow(first: Theta, others: readonly Theta[], passes: (other: Theta, key: number) => boolean): Theta {
  let theta = thetaOf(first);
  let keys = keysBelow(first, theta);
  for (const other of others) {
    // Once nothing is left for certain, a later sample must not make that uncertain.
    if (keys.length === 0 && theta === HIGHEST_KEY) break;
    theta = Math.min(theta, thetaOf(other));
    keys = keys.filter((key) => key < theta && passes(other, key));
  }
  const result = createSample(theta, keys.length);
  for (const key of keys) addThetaKey(result, key);
  return result;
}
