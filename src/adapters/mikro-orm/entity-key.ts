import type { Platform } from '@mikro-orm/postgresql';
import type { KeyType } from '../../core/index.js';
import { columnTypeOf, hasColumn, isEmbedded, type Meta, ownProps, type Prop, scalarOf } from './metadata.js';

/** The property that a loader finds rows by. */
export interface EntityKey {
  prop: Prop;
  column: string;
  type: KeyType;
  isUnique: boolean;
  /** The values of an enum type, as Postgres refuses to compare its column with any other. */
  only: readonly unknown[] | undefined;
}

/** Only types whose equal values have equal text, as tags need. `citext` and `char(n)` are not among them. */
const KEY_TYPES: [RegExp, KeyType][] = [
  [/^uuid$/, 'uuid'],
  [/^(int[24]?|integer|smallint|(small)?serial[24]?)\b/, 'integer'],
  [/^(int8|bigint|bigserial|serial8)\b/, 'bigint'],
  [/^(text|varchar|character varying|string)$/, 'text'],
];

export const keyTypeOf = (columnType: string): KeyType | undefined =>
  columnType.endsWith(']') ? undefined : KEY_TYPES.find(([pattern]) => pattern.test(columnType))?.[1];

export function entityKey(
  meta: Meta,
  property: string | undefined,
  platform: Platform,
  refuse: (problem: string) => never,
): EntityKey {
  const { primaryKeys } = meta;
  if (property === undefined && primaryKeys.length > 1) {
    refuse(
      `its primary key is composite (${primaryKeys.join(', ')}). Name one property, or use defineLoader`,
    );
  }
  const name = property ?? primaryKeys[0]!;
  const usable = ownProps(meta).filter((prop) => hasColumn(prop) && !isEmbedded(prop));
  const prop = usable.find((each) => each.name === name);
  if (!prop) {
    refuse(
      `${name} is not a property with a column. Expected one of: ${usable.map((each) => each.name).join(', ')}`,
    );
  }
  if (prop.fieldNames.length > 1) {
    refuse(`${name} is a composite key (${prop.fieldNames.join(', ')}). Use defineLoader`);
  }
  const scalar = scalarOf(prop);
  const isEnum = Boolean(scalar.nativeEnumName) && !scalar.array;
  const type = isEnum ? 'text' : keyTypeOf(columnTypeOf(scalar));
  if (!type)
    refuse(
      `${name} is of type ${columnTypeOf(scalar)}, and a key must be a uuid, an integer, text or an enum`,
    );
  if (!isEnum && !isStoredAsGiven(scalar, type, platform)) {
    refuse(
      `${name} has a custom type that converts it, so a key is not what the column holds. Use defineLoader`,
    );
  }
  const isAlone = (names: unknown): boolean => String(names) === name;
  const isUnique =
    isAlone(primaryKeys) ||
    Boolean(prop.unique) ||
    // One with an expression or a condition may be unique among some rows only.
    meta.uniques.some((unique) => isAlone(unique.properties) && !unique.expression && !('where' in unique));
  return { prop, column: prop.fieldNames[0]!, type, isUnique, only: isEnum ? scalar.items : undefined };
}

const SAMPLES = { uuid: '00000000-0000-4000-8000-00000000000a', integer: 7, bigint: '7', text: 'Sample' };

function isStoredAsGiven({ customType }: Prop, type: KeyType, platform: Platform): boolean {
  if (!customType) return true;
  if (customType.convertToDatabaseValueSQL || customType.convertToJSValueSQL) return false;
  const sample = SAMPLES[type];
  try {
    const shown: unknown = customType.toJSON(customType.convertToJSValue(sample, platform), platform);
    return [customType.convertToDatabaseValue(sample, platform), shown].every(
      (each) => String(each) === String(sample),
    );
  } catch {
    return false;
  }
}
