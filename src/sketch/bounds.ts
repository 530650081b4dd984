import { invalidInput } from '../base/errors.js';

export interface Bounds {
  lower: number;
  upper: number;
}

export function checkStandardDeviations(count: number): void {
  if (count === 1 || count === 2 || count === 3) return;
  throw invalidInput('', `error bounds are given for 1, 2 or 3 standard deviations, not ${count}`);
}
