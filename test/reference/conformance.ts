/**
 * `npm run druid:conformance -- [SUITE...] [OPTION...]`: runs the conformance suites against the Druid of
 * `npm run druid`, to find the cases that are themselves wrong. Arguments go to the suites' runner.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { DruidClient, REFERENCE_URL } from './client.js';
import { startProxy } from './proxy.js';

const runner = fileURLToPath(new URL('../../../shared/conformance/run.mjs', import.meta.url));

const proxy = await startProxy(new DruidClient(REFERENCE_URL));
const { address, port } = proxy.address() as AddressInfo;
const options = ['--url', `http://${address}:${port}`, ...process.argv.slice(2)];
const [exitCode] = await once(spawn(process.execPath, [runner, ...options], { stdio: 'inherit' }), 'exit');
process.exit(exitCode ?? 1);
