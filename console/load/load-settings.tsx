import { dataSourceNamed } from '../api/catalog.js';
import type { Preview } from '../api/uploads.js';
import { counted } from '../ui/format.js';
import { TypeIcon } from '../ui/type-icon.js';
import { Advice } from './advice.js';
import { dataSourceName, defaultName, loadState, options, setOption } from './chosen-file.js';
import { SelectOption, TextOption } from './option-fields.js';

const TYPES = ['string', 'long', 'double', 'json'];
const DATE_ORDERS = { dmy: 'Day, month, year', mdy: 'Month, day, year', ymd: 'Year, month, day' };
const DECIMAL_MARKS = { point: 'Point, as in 1.5', comma: 'Comma, as in 1,5' };
const DELIMITERS = { ',': 'Comma', ';': 'Semicolon', '\t': 'Tab', '|': 'Pipe' };

/** `preview` is the latest that succeeded, so that a choice that broke it can be taken back. */
export function LoadSettings({ preview }: { preview: Preview | undefined }) {
  return (
    <fieldset class="load-settings" disabled={loadState.value.isLoading}>
      <div class="stack tight">
        <TextOption name="name" label="Datasource" placeholder={defaultName.value ?? "The file's name"} appliesAtOnce />
        <ExistingChoice />
      </div>
      {preview ? (
        <TimeChoice preview={preview} />
      ) : (
        <TextOption name="timeColumn" label="Time column" placeholder="Automatic" />
      )}
      {preview && <TypeChoices preview={preview} />}
      <details class="whole-row">
        <summary>More options</summary>
        <div class="stack">
          <TextOption name="timeFormat" label="Time format" placeholder="Such as yyyy-MM-dd HH:mm, or millis" />
          <SelectOption name="dateOrder" label="Order of dates" choices={DATE_ORDERS} />
          <SelectOption name="decimal" label="Decimal mark" choices={DECIMAL_MARKS} />
          <SelectOption name="delimiter" label="Delimiter" choices={DELIMITERS} />
          <TextOption name="headerLine" label="Line of the header" placeholder="Automatic" />
          <TextOption name="columns" label="Names, if there is no header" placeholder="first, second" />
          <TextOption name="encoding" label="Encoding" placeholder="utf-8" />
          <TextOption name="maxBadRows" label="Bad rows to allow" placeholder="0" />
        </div>
      </details>
    </fieldset>
  );
}

function ExistingChoice() {
  const existing = dataSourceNamed(dataSourceName.value);
  if (!existing) return null;
  const choice = (option: string, words: string) => (
    <label class="row">
      <input
        type="radio"
        name="existing"
        checked={option in options.value}
        onChange={() => setOption(option, 'true')}
      />
      {words}
    </label>
  );
  return (
    <fieldset class="existing">
      <legend>It exists, with {counted(existing.rowCount, 'row')}.</legend>
      {choice('append', 'Add to them')}
      {choice('replace', 'Replace them all')}
    </fieldset>
  );
}

function TimeChoice({ preview: { time, columns } }: { preview: Preview }) {
  const names = [...(time ? [time.column] : []), ...columns.map(({ name }) => name)];
  const selected = 'noTime' in options.value ? '' : (options.value.timeColumn ?? time?.column ?? '');
  const formats = time?.formats.map((format) => (format === 'auto' ? 'ISO 8601' : format)).join(' or ');
  const choose = (name: string) => {
    setOption(`types.${name}`, '');
    if (name === '') setOption('noTime', 'true');
    else setOption('timeColumn', name);
  };
  return (
    <div class="stack tight">
      <label class="field">
        Time column
        <select value={selected} onChange={({ currentTarget }) => choose(currentTarget.value)}>
          {names.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
          <option value="">No time</option>
        </select>
      </label>
      <small class="muted">{time ? `Read as ${formats}` : 'Every row will be at 1970-01-01'}</small>
    </div>
  );
}

function TypeChoices({ preview: { columns } }: { preview: Preview }) {
  return (
    <div class="field whole-row">
      Columns
      <ul class="type-choices">
        {columns.map(({ name, type, note }) => (
          <li key={name}>
            <TypeIcon type={type} />
            <span class="clipped" title={name}>
              {name}
            </span>
            <select
              aria-label={`Type of ${name}`}
              value={options.value[`types.${name}`] ?? type}
              onChange={({ currentTarget }) => setOption(`types.${name}`, currentTarget.value)}
            >
              {TYPES.map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </select>
            {note && (
              <small class="muted">
                <Advice message={note} />
              </small>
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}
