import { hash } from 'node:crypto';
import { z } from 'zod';
import { fold } from './fold.js';
import { checked, count, list, text } from './input.js';

const [MIN_CODE_LENGTH, MAX_CODE_LENGTH] = [6, 64];
const MAX_CODES_PER_CALL = 1000;

// No message here may quote a code.
const typedCode = text(MAX_CODE_LENGTH, z.string().trim());

/** In hex. Claims carry this in place of the code, so that no statement of theirs, and no error, has the secret. */
export const digestOf = (code: string): string => hash('sha256', fold(code));

/** The digest of the code that a user gave. A blank one is none, and one that is too short simply matches nothing. */
export function checkedCode(given: string | null | undefined, argument = 'code'): string | undefined {
  const code = given && checked(typedCode, given, argument);
  return code ? digestOf(code) : undefined;
}

const newCodes = list(
  typedCode.refine(
    (code) => [...code].length >= MIN_CODE_LENGTH,
    `must be at least ${MIN_CODE_LENGTH} characters long`,
  ),
  MAX_CODES_PER_CALL,
  'codes',
);

export interface CodeChanges {
  codes: string[];
  uses: number;
}

export const checkedCodeChanges = ({ codes, uses }: { codes: unknown; uses?: unknown }): CodeChanges => ({
  codes: checked(newCodes, codes, 'codes'),
  uses: checked(count, uses, 'uses'),
});

/** Marks the resolver of a mutation that may be given codes, so that nothing made from them reaches Redis or a hook. */
export const takingCodes = <Resolver extends { extensions: object }>(resolver: Resolver): Resolver => ({
  ...resolver,
  extensions: { ...resolver.extensions, secretArguments: ['code', 'codes'] },
});
