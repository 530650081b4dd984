/** The scalar functions of sketches. */
import type { SqlFunction } from './definition.js';

export const SKETCH_FUNCTIONS: readonly SqlFunction[] = [];
