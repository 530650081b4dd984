/** Loads the file in a request's body, without a spec: `/mini-druid/v1/load`. */
import type { FastifyInstance } from 'fastify';
import { withoutLongInlineData } from '../../database/redact.js';
import { once } from '../../segment/table.js';
import type { ServerContext } from '../context.js';
import { exchangeOf, sendJson, withWarnings } from '../exchange.js';

const BASE = '/mini-druid/v1/load';
const ROWS_PREVIEWED = 100;

const loadUploads = once(() => import('../upload.js'));
const loadLoader = once(() => import('../../database/load.js'));

export function addUploadRoutes(app: FastifyInstance, { database, log }: ServerContext): void {
  app.post(BASE, async (request, reply) => {
    const [{ withUpload }, { load }] = await Promise.all([loadUploads(), loadLoader()]);
    const { warnings, abandoned } = exchangeOf(request);
    const report = await withUpload(request, (upload) =>
      load(database, { ...upload, caller: { warnings, abandoned } }),
    );
    if (!report.profile) log(`An uploaded file was loaded into ${report.dataSource}`);
    return sendJson(withWarnings(reply, warnings), { ...report, spec: withoutLongInlineData(report.spec) });
  });

  app.post(`${BASE}/preview`, async (request, reply) => {
    const [{ withUpload }, { inferLoad }] = await Promise.all([loadUploads(), loadLoader()]);
    const { warnings } = exchangeOf(request);
    const preview = await withUpload(request, async (upload) => {
      // As a dry run, it does not mind that the datasource exists.
      const options = { ...upload.options, dryRun: true };
      const { format, time, columns, spec } = await inferLoad(database, { ...upload, options });
      const samplerRequest = { ...spec, samplerConfig: { numRows: ROWS_PREVIEWED } };
      const sample = await database.sample(samplerRequest, { ...upload.origin, warnings });
      return { dataSource: upload.dataSource, format, time, columns, spec: withoutLongInlineData(spec), sample };
    });
    return sendJson(withWarnings(reply, warnings), preview);
  });
}
