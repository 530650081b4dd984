/** What clients ask before they begin: the version, and whether the server is ready. */
import { getHeapStatistics } from 'node:v8';
import type { FastifyInstance } from 'fastify';
import { DRUID_VERSION, OWN_MODULE } from '../../base/version.js';
import { sendJson } from '../exchange.js';

export const HEALTH_PATH = '/status/health';

const FIXED_ANSWERS = {
  [HEALTH_PATH]: true,
  '/status/selfDiscovered/status': { selfDiscovered: true },
  '/status/properties': { 'druid.service': 'druid/router', 'user.timezone': 'UTC', 'file.encoding': 'UTF-8' },
  '/druid/broker/v1/loadstatus': { inventoryInitialized: true },
};

export function addStatusRoutes(app: FastifyInstance): void {
  app.get('/status', async (_request, reply) => {
    const heap = getHeapStatistics();
    const memory = {
      maxMemory: heap.heap_size_limit,
      totalMemory: heap.total_heap_size,
      freeMemory: heap.total_heap_size - heap.used_heap_size,
      usedMemory: heap.used_heap_size,
      directMemory: heap.external_memory,
    };
    return sendJson(reply, { version: DRUID_VERSION, modules: [OWN_MODULE], memory });
  });

  // One process that listens only once its data is open has nothing to wait for.
  for (const [path, answer] of Object.entries(FIXED_ANSWERS)) {
    app.get(path, async (_request, reply) => sendJson(reply, answer));
  }
}
