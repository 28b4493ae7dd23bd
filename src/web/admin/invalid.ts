/** What was typed cannot be read. The message follows the field's label. */
export class Invalid extends Error {}

export function refuse(message: string): never {
  throw new Invalid(message);
}
