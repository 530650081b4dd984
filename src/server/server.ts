/** Opens the ports. Every port has every route, as Druid's Router does. */
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer, type Server as HttpServer, type RequestListener } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { resolve } from 'node:path';
import { DruidError, invalidInput, messageOf } from '../base/errors.js';
import { show } from '../base/schema.js';
import type { Database } from '../database/database.js';
import { checkOptionNames } from '../database/options.js';
import { createApp } from './app.js';
import type { RunningServer } from './context.js';
import { createGuard } from './guard.js';
import { printable } from './json-text.js';
import type { ListenOptions, Server } from './options.js';

const ROUTER_PORT = 8888;
/** The Coordinator, the Broker and the Overlord, which Druid's tutorials address directly. */
const SERVICE_PORTS = [8081, 8082, 8090];
/** Longer than clients keep an idle connection, so that none reuses one just as it closes. */
const KEEP_ALIVE_MILLIS = 200_000;
const LOOPBACK_BY_WILDCARD: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };
const OPTION_NAMES: (keyof ListenOptions)[] = [
  'port',
  'host',
  'inputRoots',
  'inputHosts',
  'allowHosts',
  'credentials',
  'allowAnonymous',
  'testKit',
  'log',
];

export async function startServer(database: Database, options: ListenOptions): Promise<Server> {
  return (await run(database, options)).server;
}

async function run(database: Database, options: ListenOptions): Promise<RunningServer> {
  checkOptionNames('options', options, OPTION_NAMES);
  const { port, host = '127.0.0.1', inputRoots = [], inputHosts = [], log = () => {} } = options;
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65_535)) {
    throw invalidInput('port', `expected a whole number from 0 to 65535 but got ${show(port)}`);
  }
  const address = await addressOf(host);
  const workingDir = process.cwd();
  const roots = [workingDir, ...inputRoots.map(existingFolder)];
  const context = {
    database,
    workingDir,
    inputRoots: roots,
    inputHosts: inputHosts.map(checkedHost),
    hasTestKit: (options.testKit ?? database.settings.dataDir === undefined) === true,
    serveFork: (fork: Database) => run(fork, { ...options, port: 0 }),
    log: (message: string) => log(printable(message)),
  };
  const app = await createApp(context, createGuard(address, options));

  const main = await listenIfFree(app.routing, address, port ?? ROUTER_PORT);
  if (!main) {
    const problem = `Another program has port ${port ?? ROUTER_PORT}; stop it, or choose a port with --port N`;
    throw new DruidError('CONFLICT', problem, 'portInUse');
  }
  const servicePorts = port === undefined ? SERVICE_PORTS : [];
  const services = await Promise.all(servicePorts.map((each) => listenIfFree(app.routing, address, each)));
  const listeners = [main, ...services.filter((listener) => listener !== undefined)];
  const ports = listeners.map((listener) => (listener.address() as AddressInfo).port);
  const reachableAt = LOOPBACK_BY_WILDCARD[address] ?? address;
  const url = `http://${isIPv6(reachableAt) ? `[${reachableAt}]` : reachableAt}:${ports[0]}`;
  database.advertise(url);

  const close = async () => {
    if (!main.listening) return;
    await Promise.all(listeners.map(stopListening));
    await app.close();
    database.advertise(undefined);
  };
  const busyPorts = servicePorts.filter((each) => !ports.includes(each));
  return { server: { url, ports, busyPorts, close }, handle: app.routing };
}

async function addressOf(host: string): Promise<string> {
  // Node takes an empty host to mean every address.
  const found = host ? await lookup(host).catch(() => undefined) : undefined;
  if (!found) throw invalidInput('host', `${show(host)} is not a known name or address; use one such as 127.0.0.1`);
  return found.address;
}

function checkedHost(host: string): string {
  if (/^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/i.test(host)) return host;
  throw invalidInput('--input-host', `expected a host such as example.com or example.com:8080 but got ${show(host)}`);
}

function existingFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return resolve(path);
  throw invalidInput('--input-root', `there is no folder ${show(resolve(path))}`);
}

async function listenIfFree(handle: RequestListener, host: string, port: number): Promise<HttpServer | undefined> {
  const listener = createServer({ keepAliveTimeout: KEEP_ALIVE_MILLIS }, handle);
  try {
    await once(listener.listen({ host, port }), 'listening');
    return listener;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return undefined;
    throw invalidInput('', `Cannot listen there (${messageOf(error)}); choose another --host or --port`);
  }
}

async function stopListening(listener: HttpServer): Promise<void> {
  const closed = once(listener.close(), 'close');
  listener.closeAllConnections();
  await closed;
}
