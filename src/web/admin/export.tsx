import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { fetchAs } from '../shared/api.js';
import { type Message, WORKING } from './changes.js';
import { session } from './desk.js';
import { Notice } from './parts.js';

/** A link cannot carry the token, so the file is fetched whole and then saved. One that is cut short is not saved. */
async function download(url: string, name: string): Promise<void> {
  const response = await fetchAs(session, url);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A button and its message, for a row. `name` is that of the file. */
export function Export({ url, name, label }: { url: string; name: string; label: string }): VNode {
  const [message, setMessage] = useState<Message>();
  function start(): void {
    if (message === WORKING) return;
    setMessage(WORKING);
    download(url, name).then(
      () => setMessage({ tone: 'good', text: `Exported “${name}”.` }),
      (error: Error) => setMessage({ tone: 'bad', text: `The export failed. ${error.message}` }),
    );
  }
  return (
    <>
      <button type="button" aria-disabled={message === WORKING} onClick={start}>
        {label}
      </button>
      <Notice message={message} />
    </>
  );
}
