/** Starts a real Apache Druid, which ends with this process. Needs Java 25 and Maven 3.10. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DruidClient, waitUntil } from './client.js';
import { type ClusterOptions, clusterServices, HOST, type Service, tuned, zooKeeperConfig } from './services.js';

const here = fileURLToPath(new URL('.', import.meta.url));
const STARTUP_MILLIS = 600_000;

/** These trade peak speed for a quick start and little idle work. */
const UNTIMED_JVM_FLAGS = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];
const JVM_FLAGS = [
  '-XX:MaxDirectMemorySize=4g',
  '-Duser.timezone=UTC',
  '-Dfile.encoding=UTF-8',
  '-Djava.net.preferIPv4Stack=true',
  '-Djava.util.logging.manager=org.apache.logging.log4j.jul.LogManager',
  `-Dlog4j.configurationFile=${join(here, 'log4j2.properties')}`,
  ...['jdk.internal.misc', 'jdk.internal.ref', 'java.nio', 'sun.nio.ch', 'java.io', 'java.lang'].map(
    (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
  ),
  '--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED',
];

/** Returns the class path, asking Maven for the jars only when the pom has changed. */
function resolveJars(): string {
  const pom = join(here, 'pom.xml');
  const resolvedPom = join(here, 'target', 'resolved-pom.xml');
  if (!existsSync(resolvedPom) || !readFileSync(resolvedPom).equals(readFileSync(pom))) {
    rmSync(join(here, 'target'), { recursive: true, force: true });
    execFileSync('mvn', ['--batch-mode', '--quiet', 'dependency:copy-dependencies'], { cwd: here, stdio: 'inherit' });
    copyFileSync(pom, resolvedPom);
  }
  return join(here, 'target', 'dependency', '*');
}

/** Throws if the port is taken, so that another cluster is never mistaken for this one. */
async function requireFreePort(port: number): Promise<void> {
  const probe = createServer().listen(port, HOST);
  await once(probe, 'listening');
  await once(probe.close(), 'close');
}

/** Gives the function that stops the service. */
function launch(service: Service, classPath: string, folder: string): () => Promise<unknown> {
  const properties = Object.entries(service.properties).map(([key, value]) => `-D${key}=${value}`);
  const flags = [...JVM_FLAGS, `-Xmx${service.heap}`, `-Djava.io.tmpdir=${folder}`, ...properties];
  if (!service.isTimed) flags.push(...UNTIMED_JVM_FLAGS);
  const logPath = join(folder, `${service.name}.log`);
  const log = openSync(logPath, 'w');
  const child = spawn('java', [...flags, '-cp', classPath, ...service.main], {
    cwd: folder,
    stdio: ['ignore', log, log],
  });
  // The processes must be gone before their folder is removed.
  process.prependListener('exit', () => child.kill('SIGKILL'));
  child.on('exit', () => {
    if (child.killed) return;
    console.error(`Druid's ${service.name} stopped. Its log ends:\n${readFileSync(logPath, 'utf8').slice(-4000)}`);
    process.exit(1);
  });
  return () => {
    child.kill('SIGKILL');
    return once(child, 'exit');
  };
}

/** Resolves once every service has answered for itself. */
async function prepare(druid: DruidClient): Promise<void> {
  const answers = (description: string, check: () => Promise<unknown>) =>
    waitUntil(description, () => check().catch(() => false), STARTUP_MILLIS);
  const isListed = async (path: string) => (await druid.json('GET', path)).length > 0;
  await answers('the indexer', () => isListed('/druid/indexer/v1/workers'));
  await answers('the historical', () => isListed('/druid/coordinator/v1/servers'));
  await answers('the broker', () => druid.json('POST', '/druid/v2/sql', { query: 'SELECT 1' }));
  // By default a new coordinator keeps replaced segments for 15 minutes.
  await druid.json('POST', '/druid/coordinator/v1/config', { millisToWaitBeforeDeleting: 0, maxSegmentsToMove: 0 });
  // Druid refuses lookups until it has been given an empty set of them.
  await druid.json('POST', '/druid/coordinator/v1/lookups/config', {});
}

export async function startDruid(options: ClusterOptions) {
  const extensions = options.postgres ? [join(options.postgres.extensionFolder, '*')] : [];
  const classPath = [resolveJars(), ...extensions].join(delimiter);
  const folder = mkdtempSync(join(tmpdir(), 'reference-druid-'));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

  const services = clusterServices(options, folder).map((service) => (options.timesQueries ? tuned(service) : service));
  await Promise.all(services.map((service) => requireFreePort(service.port)));
  writeFileSync(join(folder, 'zoo.cfg'), zooKeeperConfig(services[0].port, folder));
  const launchedAt = performance.now();
  const stops = services.map((service) => launch(service, classPath, folder));
  const client = new DruidClient(`http://${HOST}:${options.port}`);
  await prepare(client);
  return {
    client,
    folder,
    millisToStart: Math.round(performance.now() - launchedAt),
    async [Symbol.asyncDispose]() {
      await Promise.all(stops.map((stop) => stop()));
    },
  };
}
