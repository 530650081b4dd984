import { useEffect, useState } from 'preact/hooks';
import { textOfJson } from '../../src/base/json.js';
import type { DataSource } from '../api/catalog.js';
import { type ColumnProfile, readProfile } from '../api/datasources.js';
import { formatCount } from '../ui/format.js';
import { TypeIcon } from '../ui/type-icon.js';

const LONGEST_VALUE_SHOWN = 60;

interface ColumnTableProps {
  readonly dataSource: DataSource;
  readonly aggregators: ReadonlyMap<string, string> | undefined;
}

export function ColumnTable({ dataSource, aggregators }: ColumnTableProps) {
  const profiles = useProfiles(dataSource);
  return (
    <section class="stack tight" aria-label="Columns">
      <h3>Columns</h3>
      <table class="plain-table columns">
        <thead>
          <tr>
            <th>Name</th>
            <th>Type</th>
            <th class="number">Cardinality</th>
            <th>Values</th>
          </tr>
        </thead>
        <tbody>
          {dataSource.columns.map(({ name, type }, index) => {
            const profile = profiles.at(index);
            return (
              <tr key={name}>
                <th scope="row" title={name}>
                  <TypeIcon type={type} /> {name}
                </th>
                <td class="muted unbroken">
                  {type} {aggregators?.has(name) && <span class="badge">{aggregators.get(name)}</span>}
                </td>
                <td class="number">{profile ? formatCount(profile.cardinality) : index >= profiles.length && '…'}</td>
                <td class="wide">{profile && <Values profile={profile} />}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}

function Values({ profile: { range, commonest = [], hasNulls } }: { profile: ColumnProfile }) {
  return (
    <div class={`values ${range ? '' : 'one-line'}`}>
      {hasNulls && <span class="value null">null</span>}
      {range && (
        <span class="muted">
          <span class="unbroken">{textOfJson(range[0])} to</span> <span class="unbroken">{textOfJson(range[1])}</span>
        </span>
      )}
      {commonest.map((value) => (
        <span key={value} class="value clipped">
          {value.slice(0, LONGEST_VALUE_SHOWN) || '""'}
        </span>
      ))}
    </div>
  );
}

/** One column at a time, so that a large datasource fills in as it goes and leaves the server to others. */
function useProfiles(dataSource: DataSource): readonly (ColumnProfile | undefined)[] {
  const [profiles, setProfiles] = useState<(ColumnProfile | undefined)[]>([]);
  useEffect(() => {
    const controller = new AbortController();
    const readAll = async () => {
      const read: (ColumnProfile | undefined)[] = [];
      for (const column of dataSource.columns) {
        // A column that is too large to count is still listed.
        read.push(await readProfile(dataSource, column, controller.signal).catch(() => undefined));
        if (controller.signal.aborted) return;
        setProfiles([...read]);
      }
    };
    void readAll();
    return () => controller.abort();
  }, [dataSource]);
  return profiles;
}
