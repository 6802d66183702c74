/** A panel that opens and closes. */
export interface Drawer {
  readonly element: HTMLElement;
  toggle(): void;
}

/**
 * Closes the drawers that have been open longest when there is no room for all.
 * The limits stand in layout.css, beside the window sizes that they depend on.
 */
export function shareRoom(atRight: Drawer[], elsewhere: Drawer[], bars: HTMLElement): void {
  const drawers = [...atRight, ...elsewhere];
  const oldestFirst = new Set<Drawer>();
  let barsInUse: Element[] = [];
  for (const drawer of drawers) drawer.element.classList.add("drawer");

  const keepNewest = (count: number, among: Drawer[]) => {
    const open = [...oldestFirst].filter((drawer) => among.includes(drawer));
    for (const drawer of open.reverse().slice(count)) {
      oldestFirst.delete(drawer);
      drawer.toggle();
    }
  };
  const makeRoom = () => {
    for (const drawer of drawers) {
      if (drawer.element.hidden) oldestFirst.delete(drawer);
      else oldestFirst.add(drawer);
    }
    keepNewest(limit("--drawers-at-right-max"), atRight);
    keepNewest(limit("--drawers-max"), drawers);
    // On a small phone a drawer hides the bars, so it gives way to a tool that was just chosen.
    const before = barsInUse;
    barsInUse = [...bars.querySelectorAll(":scope > :not([hidden], .opening)")];
    const chosen = barsInUse.some((bar) => !before.includes(bar));
    if (chosen && getComputedStyle(bars).display === "none") keepNewest(0, drawers);
  };

  const observer = new MutationObserver((changes) => {
    const toggled = ({ target, oldValue }: MutationRecord) =>
      (target as HTMLElement).getAttribute("hidden") !== oldValue;
    if (changes.some(toggled)) makeRoom();
  });
  for (const panel of [...drawers.map((drawer) => drawer.element), ...bars.children])
    observer.observe(panel, { attributeFilter: ["hidden"], attributeOldValue: true });
  addEventListener("resize", makeRoom);
  makeRoom();
}

function limit(property: string): number {
  return Number(getComputedStyle(document.documentElement).getPropertyValue(property));
}
