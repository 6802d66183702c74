import type { Signal } from "../signal";

/** A panel that opens and closes. */
export interface Drawer {
  readonly element: HTMLElement;
  toggle(): void;
}

/**
 * Closes the drawers that have been open longest when there is no room for all.
 * The limits stand in layout.css, beside the window sizes that they depend on.
 */
export class Drawers {
  private readonly all: Drawer[];
  private readonly oldestFirst = new Set<Drawer>();

  constructor(
    private readonly atRight: Drawer[],
    elsewhere: Drawer[],
  ) {
    this.all = [...atRight, ...elsewhere];
    const observer = new MutationObserver((changes) => {
      if (changes.some(isToggle)) this.makeRoom();
    });
    for (const { element } of this.all) {
      element.classList.add("drawer");
      observer.observe(element, { attributeFilter: ["hidden"], attributeOldValue: true });
    }
    addEventListener("resize", () => this.makeRoom());
    this.makeRoom();
  }

  /** On a phone a drawer hides the tools' bars, so it closes when a tool is chosen. */
  giveWayTo(changed: Signal, toolInUse: () => unknown): void {
    let before = toolInUse();
    changed.listen(() => {
      const isNew = toolInUse() !== before;
      before = toolInUse();
      if (isNew && before) this.keepNewest(limit("--drawers-beside-bars-max"), this.all);
    });
  }

  private makeRoom(): void {
    for (const drawer of this.all) {
      if (drawer.element.hidden) this.oldestFirst.delete(drawer);
      else this.oldestFirst.add(drawer);
    }
    this.keepNewest(limit("--drawers-at-right-max"), this.atRight);
    this.keepNewest(limit("--drawers-max"), this.all);
  }

  private keepNewest(count: number, among: Drawer[]): void {
    const open = [...this.oldestFirst].filter((one) => among.includes(one) && !one.element.hidden);
    for (const drawer of open.reverse().slice(count)) drawer.toggle();
  }
}

/** A panel that is refreshed may set `hidden` to what it was. */
function isToggle({ target, oldValue }: MutationRecord): boolean {
  return (target as Element).getAttribute("hidden") !== oldValue;
}

function limit(property: string): number {
  return Number(getComputedStyle(document.documentElement).getPropertyValue(property));
}
