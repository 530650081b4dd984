/** The input sources that are not on this machine: URLs, and the object stores that a local folder stands in for. */
import * as v from 'valibot';
import { invalidInput } from '../../base/errors.js';
import { byType, converted, mapOf, object, oneOf, oneOrMany, shortOrFull, text } from '../../base/schema.js';
import { type EncodedSource, type Password, SYSTEM_FIELDS } from './spec.js';

export const systemFields = v.nullish(v.array(oneOf(SYSTEM_FIELDS)), []);

export const passwordSchema = shortOrFull(
  text,
  byType(
    { noun: 'password provider', defaultType: 'default' },
    {
      default: v.pipe(
        object({ password: text }),
        v.transform(({ password }): Password => password),
      ),
      environment: v.pipe(
        object({ variable: text }),
        v.transform(({ variable }): Password => ({ variable })),
      ),
    },
  ),
);

/** The message leaves the URL out, as it may hold a secret. */
const httpUrl = v.pipe(
  text,
  v.check(
    (uri) => /^https?:\/\//i.test(uri) && URL.canParse(uri),
    'expected a URL that starts with http:// or https://',
  ),
);

const httpSource = v.pipe(
  object({
    uris: v.pipe(v.array(httpUrl), v.nonEmpty('list at least one URL')),
    httpAuthenticationUsername: v.nullish(text),
    httpAuthenticationPassword: v.nullish(passwordSchema),
    requestHeaders: v.nullish(mapOf(text), {}),
    systemFields,
  }),
  v.transform(
    ({
      httpAuthenticationUsername: user,
      httpAuthenticationPassword: password,
      requestHeaders,
      ...source
    }): EncodedSource => ({
      type: 'http',
      ...source,
      login: user ? { user, password: password ?? '' } : undefined,
      headers: [...requestHeaders],
    }),
  ),
);

/** Credentials and endpoints have nothing to do, as no store is contacted. */
function objectStoreSource(scheme: string) {
  return v.pipe(
    object({
      uris: v.nullish(v.array(text), []),
      prefixes: v.nullish(v.array(text), []),
      objects: v.nullish(v.array(object({ bucket: text, path: text })), []),
      objectGlob: v.nullish(text),
      systemFields,
    }),
    converted(({ uris, prefixes, objects, objectGlob, systemFields }): EncodedSource => {
      if ([uris, prefixes, objects].filter((list) => list.length > 0).length !== 1) {
        throw invalidInput('', 'give exactly one of uris, prefixes and objects');
      }
      const named = objects.map(({ bucket, path }) => `${scheme}://${bucket}/${path.replace(/^\//, '')}`);
      return { type: 'objects', uris: [...uris, ...named], prefixes, glob: objectGlob ?? undefined, systemFields };
    }),
  );
}

/** A comma separates paths, except inside the braces of a glob. */
const HADOOP_PATH = /(?:\{[^{}]*\}|[^,])+/g;

export const hadoopPathsSource = v.pipe(
  object({ paths: oneOrMany(text), systemFields }),
  converted(({ paths: lists, systemFields }): EncodedSource => {
    const written = lists.flatMap((list) => list.match(HADOOP_PATH) ?? []);
    const paths = written.map((path) => path.trim()).filter((path) => path !== '');
    if (paths.length === 0) throw invalidInput('paths', 'name at least one file, folder or glob');
    return { type: 'hadoop', paths, systemFields };
  }),
);

export const REMOTE_SOURCES = {
  http: httpSource,
  s3: objectStoreSource('s3'),
  google: objectStoreSource('gs'),
  azure: objectStoreSource('azure'),
  azureStorage: objectStoreSource('azureStorage'),
  hdfs: hadoopPathsSource,
};
