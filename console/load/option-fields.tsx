/** Form fields that each set one option of the load. */
import { useLayoutEffect, useState } from 'preact/hooks';
import { options, setOption } from './chosen-file.js';

interface FieldProps {
  readonly name: string;
  readonly label: string;
}

/** The option changes on Enter or on leaving the field, since each change reads the whole file again. */
export function TextOption({ name, label, placeholder }: FieldProps & { placeholder?: string }) {
  const value = options.value[name] ?? '';
  const [typed, setTyped] = useState(value);
  useLayoutEffect(() => setTyped(value), [value]);
  return (
    <label class="field">
      {label}
      <input
        type="text"
        spellcheck={false}
        placeholder={placeholder}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onChange={({ currentTarget }) => setOption(name, currentTarget.value.trim())}
      />
    </label>
  );
}

/** `choices` has the words for each value. */
export function SelectOption({ name, label, choices }: FieldProps & { choices: Record<string, string> }) {
  return (
    <label class="field">
      {label}
      <select value={options.value[name] ?? ''} onChange={({ currentTarget }) => setOption(name, currentTarget.value)}>
        <option value="">Automatic</option>
        {Object.entries(choices).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}
