/**
 * An `auto` column whose values have several types is stored in the one type that holds them all. A scan still shows
 * each value as it was loaded, so the pack has a hidden column with the type of each value that had another.
 */
import { internalName } from '../base/types.js';

export const ownTypesName = (column: string) => internalName(`own types of ${column}`);
