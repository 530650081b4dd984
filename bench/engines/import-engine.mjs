/** @import { Engine, EngineName, Settings } from './protocol.js' */

/**
 * Loads only that engine's code. The heavy peers lie beside the package.json that installs them.
 * @param {EngineName} name
 * @returns {Promise<{ open(settings: Settings): Promise<Engine> }>}
 */
export function importEngine(name) {
  return import(name === 'chdb' || name === 'polars' ? `../peers/${name}.mjs` : `./${name}.mjs`);
}
