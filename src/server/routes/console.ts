/** The web console: its page at `/`, and its files below `/console/`. */
import type { FastifyInstance, FastifyReply } from 'fastify';
import { once } from '../../segment/table.js';

const TYPES_BY_FILE = { 'main.js': 'text/javascript', 'styles.css': 'text/css', 'icon.svg': 'image/svg+xml' };
/**
 * Where Druid's tutorials send people. The first was the Overlord's list of tasks. For the second a browser keeps the
 * fragment, such as `#datasources`, across the redirect.
 */
const DRUID_CONSOLES = { '/console.html': './#tasks', '/unified-console.html': './' };

const loadFiles = once(async () => (await import('../console-files.js')).consoleFiles());

export function addConsoleRoutes(app: FastifyInstance): void {
  app.get('/', async (_request, reply) => {
    const nonce = crypto.randomUUID();
    const page = (await loadFiles())['index.html'].replace('STYLE_NONCE', nonce);
    return send(reply.header('Content-Security-Policy', contentPolicy(nonce)), 'text/html', page);
  });
  for (const [name, type] of Object.entries(TYPES_BY_FILE)) {
    app.get(`/console/${name}`, async (_request, reply) => send(reply, type, (await loadFiles())[name]));
  }
  for (const [path, target] of Object.entries(DRUID_CONSOLES)) {
    app.get(path, async (_request, reply) => reply.redirect(target));
  }
}

function send(reply: FastifyReply, type: string, text: string): FastifyReply {
  const headers = { 'Cache-Control': 'no-cache', 'X-Content-Type-Options': 'nosniff' };
  return reply.headers(headers).type(`${type}; charset=utf-8`).send(text);
}

/** The page can reach nothing but this server, and no text can become markup. The nonce is for the editor's styles. */
function contentPolicy(styleNonce: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${styleNonce}'`,
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; ');
}
