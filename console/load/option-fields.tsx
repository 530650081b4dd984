/** Form fields that each set one option of the load. */
import { useLayoutEffect, useState } from 'preact/hooks';
import { options, setOption } from './chosen-file.js';

interface FieldProps {
  readonly name: string;
  readonly label: string;
}

interface TextOptionProps extends FieldProps {
  readonly placeholder?: string;
  /** Otherwise the option changes on Enter or on leaving the field, since half a value would be an error. */
  readonly appliesAtOnce?: boolean;
}

export function TextOption({ name, label, placeholder, appliesAtOnce }: TextOptionProps) {
  const value = options.value[name] ?? '';
  const [typed, setTyped] = useState(value);
  useLayoutEffect(() => setTyped((text) => (text.trim() === value ? text : value)), [value]);
  const apply = (text: string) => {
    if (text.trim() !== value) setOption(name, text.trim());
  };
  return (
    <label class="field">
      {label}
      <input
        type="text"
        spellcheck={false}
        placeholder={placeholder}
        value={typed}
        onInput={({ currentTarget }) => {
          setTyped(currentTarget.value);
          if (appliesAtOnce) apply(currentTarget.value);
        }}
        onChange={({ currentTarget }) => apply(currentTarget.value)}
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
