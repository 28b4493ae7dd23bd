/** Longer than the gap within a double click or a run of impatient taps. */
const QUIET_MS = 700;

let lowering: ReturnType<typeof setTimeout> | undefined;

/**
 * Makes the page ignore the pointer until that has been still for a moment. Call it when controls move or are
 * replaced, because the next tap was aimed at what was there before. Scrolling and the keyboard keep working.
 */
export function shield(): void {
  document.body.style.pointerEvents = 'none';
  addEventListener('pointerdown', shield);
  clearTimeout(lowering);
  lowering = setTimeout(() => {
    document.body.style.pointerEvents = '';
    removeEventListener('pointerdown', shield);
  }, QUIET_MS);
}
