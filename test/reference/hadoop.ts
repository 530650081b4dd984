/** Rewrites an `index_hadoop` task as the `index_parallel` task that stores the same data. */
import { statSync } from 'node:fs';

function inputSource(paths: string) {
  const sources = paths
    .split(',')
    .map((path) =>
      statSync(path, { throwIfNoEntry: false })?.isDirectory()
        ? { type: 'local', baseDir: path, filter: '*' }
        : { type: 'local', files: [path] },
    );
  return sources.length === 1 ? sources[0] : { type: 'combining', delegates: sources };
}

function inputFormat(parser) {
  const { format, timestampSpec, dimensionsSpec, ...options } = parser.parseSpec;
  return parser.type === 'parquet'
    ? { type: 'parquet', binaryAsString: parser.binaryAsString }
    : { type: format, ...options };
}

function tuningConfig({ partitionsSpec, ignoreInvalidRows, maxParseExceptions }) {
  const { targetPartitionSize, ...partitions } = partitionsSpec ?? {};
  return {
    type: 'index_parallel',
    forceGuaranteedRollup: true,
    partitionsSpec: { type: 'hashed', targetRowsPerSegment: targetPartitionSize, ...partitions },
    // A Hadoop task stops at its first bad row, and a native one never does.
    maxParseExceptions: maxParseExceptions ?? (ignoreInvalidRows ? undefined : 0),
  };
}

export function toNativeTask(task) {
  const { parser, ...dataSchema } = task.spec.dataSchema;
  const { timestampSpec, dimensionsSpec } = parser.parseSpec;
  return {
    ...task,
    type: 'index_parallel',
    spec: {
      dataSchema: { ...dataSchema, timestampSpec, dimensionsSpec },
      ioConfig: {
        type: 'index_parallel',
        inputSource: inputSource(task.spec.ioConfig.inputSpec.paths),
        inputFormat: inputFormat(parser),
      },
      tuningConfig: tuningConfig(task.spec.tuningConfig ?? {}),
    },
  };
}
