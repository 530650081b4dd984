/** Publishes segments as Druid does: as rows of a table in PostgreSQL, which the Coordinator polls. */
import pg from 'pg';
import { DruidError, invalidInput, messageOf } from '../base/errors.js';
import { stringifyJson } from '../base/json.js';
import { condense, overlaps, parseInterval } from '../time/interval.js';
import { type Descriptor, entryOf } from './descriptor.js';
import type { MetadataSpec } from './metadata-spec.js';
import type { Output } from './output.js';

const CONNECT_TIMEOUT_MILLIS = 10_000;
const NO_TLS = 'The server does not support SSL connections';
const UNDEFINED_TABLE = '42P01';
/** Druid 28 added it. */
const LATER_COLUMN = 'used_status_last_updated';

export class MetadataStore implements AsyncDisposable {
  private constructor(
    private readonly client: pg.Client,
    private readonly spec: MetadataSpec,
  ) {}

  /** Fails unless the table can be read. */
  static async open(spec: MetadataSpec, connectionString = spec.connectionString): Promise<MetadataStore> {
    const client = new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_TIMEOUT_MILLIS });
    // A connection that is lost while idle fails the next statement.
    client.on('error', () => {});
    const store = new MetadataStore(client, spec);
    try {
      await client.connect();
      await store.columnNames();
      return store;
    } catch (error) {
      await client.end();
      // To JDBC, `prefer` means to go on without TLS. To `pg` it means to fail.
      const { plainConnectionString } = spec;
      if (plainConnectionString && messageOf(error) === NO_TLS) return MetadataStore.open(spec, plainConnectionString);
      throw store.explain(error);
    }
  }

  /** Publishes all the segments, which are of one datasource, or none. `output` keeps their files if it may have. */
  async publish(descriptors: readonly Descriptor[], output: Output): Promise<void> {
    try {
      await this.client.query('BEGIN');
      await this.checkNoneIsNewer(descriptors);
      await this.insert(descriptors);
    } catch (error) {
      throw this.explain(error);
    }
    output.isKept = true;
    try {
      await this.client.query('COMMIT');
    } catch (error) {
      const isRefused = error instanceof pg.DatabaseError && error.severity === 'ERROR';
      output.isKept = !isRefused;
      if (isRefused) throw this.explain(error);
      const problem = `The connection to ${this.spec.place} was lost at the commit (${messageOf(error)})`;
      throw new DruidError('RUNTIME_FAILURE', `${problem}; the files were kept, as they may be published`);
    }
  }

  /** This also rolls back a transaction that failed. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.client.end();
  }

  private async columnNames(): Promise<string[]> {
    const { fields } = await this.client.query(`SELECT * FROM ${this.spec.table} LIMIT 0`);
    return fields.map(({ name }) => name);
  }

  /** Druid would hide the new rows behind a later version, and mix them with an equal one, without a word. */
  private async checkNoneIsNewer(descriptors: readonly Descriptor[]): Promise<void> {
    const { rows } = await this.client.query<{ id: string; span: string; version: string }>(
      `SELECT id, start || '/' || "end" AS span, version FROM ${this.spec.table}
        WHERE datasource = $1 AND used AND version COLLATE "C" >= $2`,
      [descriptors[0].dataSource, descriptors.map(({ version }) => version).sort()[0]],
    );
    for (const [version, entries] of Map.groupBy(descriptors.map(entryOf), (entry) => entry.version)) {
      const intervals = condense(entries.map(({ interval }) => interval));
      const rivals = rows.filter((row) => row.version >= version);
      const rival = rivals.find(({ span }) => intervals.some((interval) => overlaps(interval, parseInterval(span))));
      if (!rival) continue;
      const problem = `The cluster's segment ${rival.id} is no older than the version ${version}, so nothing was published`;
      throw new DruidError(
        'CONFLICT',
        `${problem}; load the data again for a new version, or mark that segment unused`,
      );
    }
  }

  private async insert(descriptors: readonly Descriptor[]): Promise<void> {
    const now = new Date().toISOString();
    const hasLaterColumn = (await this.columnNames()).includes(LATER_COLUMN);
    const rows = descriptors.map((descriptor) => ({
      id: descriptor.identifier,
      datasource: descriptor.dataSource,
      created_date: now,
      start: descriptor.interval.split('/')[0],
      end: descriptor.interval.split('/')[1],
      partitioned: true,
      version: descriptor.version,
      used: true,
      payload: `\\x${Buffer.from(stringifyJson(descriptor)).toString('hex')}`,
      ...(hasLaterColumn && { [LATER_COLUMN]: now }),
    }));
    const { table } = this.spec;
    const columns = Object.keys(rows[0]).map(pg.escapeIdentifier).join(', ');
    await this.client.query(
      `INSERT INTO ${table} (${columns}) SELECT ${columns} FROM json_populate_recordset(NULL::${table}, $1)`,
      [JSON.stringify(rows)],
    );
  }

  private explain(error: unknown): DruidError {
    if (error instanceof DruidError) return error;
    const { place, table } = this.spec;
    const { code } = error as { code?: string };
    if (code === UNDEFINED_TABLE) {
      const cure = "check the name, or start the cluster's Coordinator, which creates it";
      return invalidInput('segmentTable', `there is no table ${table} in ${place}; ${cure}`);
    }
    return new DruidError('RUNTIME_FAILURE', `Nothing was published to ${place}: ${messageOf(error) || code}`);
  }
}
