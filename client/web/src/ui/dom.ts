type Child = Node | string;
type Tags = HTMLElementTagNameMap;

/** An element with a class or with properties. Text becomes text nodes, and never markup. */
export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: string | Partial<Tags[Tag]> = {},
  ...children: Child[]
): Tags[Tag] {
  const made = document.createElement(tag);
  Object.assign(made, typeof properties === "string" ? { className: properties } : properties);
  made.append(...children);
  return made;
}

export function drawing(tag: string, attributes: Record<string, string>, ...children: Node[]) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Leaves an unchanged text alone, which spares the layout and the user's selection. */
export function write(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** The same for an element's children. */
export function fill(target: HTMLElement, children: Child[]): void {
  const draft = element("div", {}, ...children);
  const same =
    draft.childNodes.length === target.childNodes.length &&
    [...draft.childNodes].every((child, index) => child.isEqualNode(target.childNodes[index]));
  if (!same) target.replaceChildren(...draft.childNodes);
}

export const coarsePointer = matchMedia("(pointer: coarse)");

/** The wording that suits the device. */
export function byPointer(forMouse: string, forTouch: string): string {
  return coarsePointer.matches ? forTouch : forMouse;
}

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

export function whole(number: number): string {
  return numbers.format(number);
}

export function counted(number: number, one: string, many = `${one}s`): string {
  return `${whole(number)} ${number === 1 ? one : many}`;
}

/** `merge_radius` as `Merge radius`. */
export function inWords(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
