import { SetupError } from '../errors.js';

/** Quotes a table or column name, which may be `schema.table`. Names also go into tags, hence the narrow rule. */
export function quoteName(name: string): string {
  if (!/^\w+(\.\w+)?$/.test(name)) {
    throw new SetupError(`Expected a name of letters, digits and _, got ${JSON.stringify(name)}.`);
  }
  return `"${name.replace('.', '"."')}"`;
}
