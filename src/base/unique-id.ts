/** Ids that need no secrecy, and end with the process. Loading Node's crypto would take a thirtieth of a short run. */

const START = 'xxxxxxxx-xxxx-4xxx-axxx-xxxx'.replaceAll('x', () => Math.floor(Math.random() * 16).toString(16));
/** It keeps the ids apart even in a test that fakes `Math.random`. */
let count = Math.floor(Math.random() * 2 ** 32);

/** In the form of a random UUID. Those of one process differ in the last eight digits. */
export function uniqueId(): string {
  count = (count + 1) % 2 ** 32;
  return START + count.toString(16).padStart(8, '0');
}
