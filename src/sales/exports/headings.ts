export interface Asked {
  key: string;
  label: string;
}

/**
 * Our own headings, and then each question's label. Whoever goes by the headings must not find two alike, in any
 * letter case, so a label that is not unique has its key after it.
 */
export function headingsOf(own: string[], questions: Asked[]): string[] {
  const plain = [...own, ...questions.map(({ label }) => label)].map((heading) => heading.toLowerCase());
  const taken = new Set(plain);
  const labels = questions.map(({ key, label }) => {
    if (plain.indexOf(label.toLowerCase()) === plain.lastIndexOf(label.toLowerCase())) return label;
    let heading = `${label} (${key})`;
    for (let n = 2; taken.has(heading.toLowerCase()); n++) heading = `${label} (${key} ${n})`;
    taken.add(heading.toLowerCase());
    return heading;
  });
  return [...own, ...labels];
}
