/** Who may use the server. By default that is programs on this machine, and never a web page. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIPv4 } from 'node:net';
import { DruidError, invalidInput } from '../base/errors.js';
import { show } from '../base/schema.js';
import type { ListenOptions } from './options.js';

/** Each check throws for a request that must be refused. */
export interface Guard {
  checkSource(headers: IncomingHttpHeaders): void;
  checkCredentials(headers: IncomingHttpHeaders): void;
}

/** `address` is the one that the server is bound to. */
export function createGuard(address: string, { allowHosts = [], credentials, allowAnonymous }: ListenOptions): Guard {
  if (credentials !== undefined && !/^[^:]+:./.test(credentials)) {
    throw invalidInput('credentials', 'expected a user and a password, as in admin:secret');
  }
  const isLocalOnly = isLoopback(address);
  if (!isLocalOnly && credentials === undefined && allowAnonymous !== true) {
    const cure = 'set --credentials USER:PASSWORD or MINI_DRUID_CREDENTIALS, or else pass --allow-anonymous';
    throw invalidInput('host', `other machines can reach ${address}; ${cure}`);
  }
  const allowedNames = new Set(allowHosts.map(allowedName));
  const isAllowed = (url: URL | null) => url !== null && allowedNames.has(url.hostname);

  return {
    checkSource({ host, origin }) {
      const target = URL.parse(`http://${host}`);
      // A page can have its own name resolve to 127.0.0.1, but the browser still sends that name as the host.
      const isOwnName = !isLocalOnly || host === undefined || (target !== null && isLoopback(target.hostname));
      if (!isOwnName && !isAllowed(target)) throw foreign('Host', host);
      if (origin === undefined) return;
      const page = URL.parse(origin);
      const isOwnPage = page !== null && page.host === target?.host;
      if (!isOwnPage && !isAllowed(page)) throw foreign('Origin', origin);
    },

    checkCredentials({ authorization = '' }) {
      if (credentials === undefined) return;
      const [, encoded = ''] = /^Basic +(\S+)$/i.exec(authorization) ?? [];
      if (timingSafeEqual(digest(Buffer.from(encoded, 'base64')), digest(credentials))) return;
      const problem = 'This server needs its user and password, by HTTP Basic authentication';
      throw new DruidError('UNAUTHORIZED', problem, 'unauthorized');
    },
  };
}

function isLoopback(name: string): boolean {
  return ['localhost', '::1', '[::1]'].includes(name) || (isIPv4(name) && name.startsWith('127.'));
}

function allowedName(name: string): string {
  const url = name.includes('/') ? null : URL.parse(`http://${name}`);
  if (url?.port === '') return url.hostname;
  throw invalidInput(
    '--allow-host',
    `expected a name such as druid.example, with no scheme or port, but got ${show(name)}`,
  );
}

function foreign(header: string, value: string | undefined): DruidError {
  const problem = `The ${header} ${show(value)} is not this server's; to accept it, add its name with --allow-host`;
  return new DruidError('FORBIDDEN', problem, 'forbidden');
}

/** Digests have one length, so comparing them takes the same time whatever was sent. */
function digest(secret: string | Buffer): Buffer {
  return createHash('sha256').update(secret).digest();
}
