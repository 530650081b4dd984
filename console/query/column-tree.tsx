import { ChevronRight } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { type Column, type DataSource, dataSources, dataSourcesIn } from '../api/catalog.js';
import { sqlName } from '../api/sql.js';
import { languageOf } from '../editor/languages.js';
import { Button } from '../ui/button.js';
import { matchesSearch, SearchBox } from '../ui/search-box.js';
import { TypeIcon } from '../ui/type-icon.js';
import { firstRows, type Starter, starterOfColumn } from './starters.js';
import { draft, editor } from './workbench.js';

/** The datasources that the query reads are open, until the user says otherwise. */
export function ColumnTree() {
  const [search, setSearch] = useState('');
  const all = dataSources.value;
  if (!all) return null;
  if (all.length === 0) return <p class="hint">Datasources and their columns will be listed here.</p>;
  const matches = ({ name }: { name: string }) => matchesSearch(name, search);
  const named = dataSourcesIn(draft.value);
  const inUse = named.length > 0 ? named : all.slice(0, 1);
  const found = all
    .map((dataSource) => ({
      dataSource,
      columns: dataSource.columns.filter((column) => matches(dataSource) || matches(column)),
    }))
    .filter(({ columns }) => columns.length > 0);
  return (
    <>
      <div class="filters">
        <SearchBox label="Find a column" value={search} onInput={setSearch} />
      </div>
      <ul class="tree">
        {found.map((branch) => (
          <Branch
            key={branch.dataSource.name}
            {...branch}
            startsOpen={search !== '' || inUse.includes(branch.dataSource)}
          />
        ))}
        {found.length === 0 && <li class="hint">No name has that in it.</li>}
      </ul>
    </>
  );
}

interface BranchProps {
  readonly dataSource: DataSource;
  readonly columns: readonly Column[];
  readonly startsOpen: boolean;
}

function Branch({ dataSource, columns, startsOpen }: BranchProps) {
  const [choice, setChoice] = useState<boolean>();
  const isOpen = choice ?? startsOpen;
  return (
    <li>
      <div class="tree-row">
        <button type="button" title={dataSource.name} aria-expanded={isOpen} onClick={() => setChoice(!isOpen)}>
          <ChevronRight class="chevron" />
          <strong class="clipped">{dataSource.name}</strong>
        </button>
        <StarterIcon starter={firstRows(dataSource)} />
      </div>
      {isOpen && (
        <ul>
          {columns.map((column) => (
            <li key={column.name} class="tree-row">
              <button type="button" title={`Insert ${column.name} (${column.type})`} onClick={() => insert(column)}>
                <TypeIcon type={column.type} />
                <span class="clipped">{column.name}</span>
              </button>
              <StarterIcon starter={starterOfColumn(dataSource, column)} />
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}

function StarterIcon({ starter }: { starter: Starter | undefined }) {
  return starter ? <Button icon={starter.icon} tone="quiet" title={starter.title} onClick={starter.start} /> : null;
}

function insert({ name }: Column): void {
  editor.insert(languageOf(draft.value) === 'json' ? JSON.stringify(name) : sqlName(name));
}
