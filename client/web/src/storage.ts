/** What a tab keeps across a reload. Where storage is blocked or full, it keeps nothing. */

function keyOf(name: string): string {
  return `clumpsim ${name} ${location.pathname}`;
}

export function stored(name: string): string | null {
  try {
    return sessionStorage.getItem(keyOf(name));
  } catch {
    return null;
  }
}

export function store(name: string, value: string): void {
  try {
    sessionStorage.setItem(keyOf(name), value);
  } catch {
    // It lasts until the page is reloaded.
  }
}
