import { FileUp } from 'lucide-preact';
import { chooseFile } from './chosen-file.js';

export function FilePicker() {
  return (
    <label class="file-picker">
      <FileUp />
      <strong>
        Drop a file here, or <span class="link">choose one</span>
      </strong>
      <span class="muted">CSV, TSV, JSON, Parquet or Avro, compressed or not. You see a preview first.</span>
      <input
        type="file"
        class="visually-hidden"
        onChange={({ currentTarget }) => chooseFile(currentTarget.files?.[0])}
      />
    </label>
  );
}
