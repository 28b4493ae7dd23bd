/** Marks a field whose value is never kept for another request. In a kept answer it is a hole. */
export const PER_REQUEST_EXTENSION = 'breakwaterPerRequest';

export const runsPerRequest = ({ extensions }: { extensions?: Record<string, unknown> | null }): boolean =>
  extensions?.[PER_REQUEST_EXTENSION] === true;
