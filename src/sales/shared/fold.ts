/**
 * One spelling for every letter case and Unicode form: small letters, with accents apart. Going through capitals
 * joins ß with ss, and ı with i. Turkish İ loses its dot, and Greek its accents, which its capitals do not have.
 * The digests of codes are made from it and stored, so what it gives must never change.
 */
export const fold = (text: string): string =>
  text
    .normalize('NFD')
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/([α-ω])[\u0300-\u036f]+|(i)\u0307/g, '$1$2');
