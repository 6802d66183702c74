/** Whether a key press belongs to a field, a dialog or the browser, and so is not ours. */
export function isTaken(event: KeyboardEvent): boolean {
  const inField = event.target instanceof Element && event.target.closest("input, select, dialog");
  return Boolean(inField) || event.ctrlKey || event.metaKey || event.altKey;
}
