import { expect, test } from 'vitest';
import { open } from '../database/support.js';
import { serve } from './support.js';

test.each([
  [{ host: 'localhost:8888' }, 200],
  [{ host: '[::1]:8888' }, 200],
  [{ host: 'Druid.Example:8082' }, 200],
  [{ host: 'other.example' }, 403],
  [{ host: '127.0.0.1.other.example' }, 403],
  [{ host: 'localhost:8888', origin: 'http://localhost:8888' }, 200],
  [{ origin: 'https://druid.example' }, 200],
  [{ host: 'localhost:8888', origin: 'http://localhost:3000' }, 403],
  [{ origin: 'https://other.example' }, 403],
  [{ origin: 'null' }, 403],
])('answers the headers %j with %d', async (headers, status) => {
  const { get } = await serve({ listen: { allowHosts: ['druid.example'] } });
  const reply = await get('/druid/v2/datasources', headers);
  expect(reply.status).toBe(status);
  expect(reply.text).toContain(status === 200 ? '[]' : '--allow-host');
});

test('asks for its credentials on every route but the health check', async () => {
  const { get } = await serve({ listen: { credentials: 'admin:pä:ss' } });
  const basic = (credentials) => ({ authorization: `Basic ${Buffer.from(credentials).toString('base64')}` });
  expect(await get('/status')).toMatchObject({
    status: 401,
    headers: { 'www-authenticate': expect.stringMatching(/^Basic /) },
  });
  expect((await get('/no/such/route')).status).toBe(401);
  expect((await get('/status', basic('admin:pä'))).status).toBe(401);
  expect((await get('/status', basic('admin:pä:ss'))).status).toBe(200);
  expect((await get('/status/health')).status).toBe(200);
});

test.each([
  [{ host: '0.0.0.0' }, '--allow-anonymous'],
  [{ host: '' }, 'host: "" is not a known name'],
  [{ credentials: 'admin' }, 'expected a user and a password'],
  [{ credential: 'admin:secret' }, 'did you mean "credentials"?'],
  [{ allowHosts: ['http://druid.example'] }, 'no scheme or port'],
  [{ inputRoots: ['no-such-folder'] }, 'there is no folder'],
  [{ port: 70_000 }, 'port: expected a whole number'],
])('does not listen with %j', async (options, message) => {
  await expect((await open()).listen({ port: 0, ...options })).rejects.toThrow(message);
});

test('says so when its port is taken', async () => {
  const druid = await open();
  const [port] = (await druid.listen({ port: 0 })).ports;
  await expect(druid.listen({ port })).rejects.toThrow(`Another program has port ${port}`);
});
