import { FileUp } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import { chooseFile } from './chosen-file.js';

/** A file that is dropped on any view goes to the Load view. */
export function DropAnywhere() {
  const [isDragging, setIsDragging] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    const onFileDrag = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        // Otherwise the browser would open the file, or the editor would paste it.
        event.preventDefault();
        event.stopPropagation();
        handle(event);
      };
      addEventListener(type, listener, { capture: true, signal: controller.signal });
    };
    onFileDrag('dragover', () => setIsDragging(true));
    onFileDrag('dragleave', ({ relatedTarget }) => setIsDragging(relatedTarget !== null));
    onFileDrag('drop', ({ dataTransfer }) => {
      setIsDragging(false);
      chooseFile(dataTransfer?.files[0]);
    });
    return () => controller.abort();
  }, []);
  if (!isDragging) return null;
  return (
    <div class="drop-overlay">
      <FileUp /> Drop the file to preview it
    </div>
  );
}
