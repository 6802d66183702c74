import type { Mark } from "../net/playback";
import { TICKS_PER_SECOND } from "../net/protocol";
import { counted, element, whole } from "./dom";

const QUOTED_MAX = 6;

/** The game time at a tick, as 1:02:03 or 2:03. */
export function clock(tick: number): string {
  const seconds = Math.floor(tick / TICKS_PER_SECOND);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (part: number) => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

/**
 * The recorded commands, as pins above the timeline. The row is cut into slots as wide as a pointer
 * needs, and the pins of one slot share a button, which quotes their commands.
 */
export class TimelineMarks {
  readonly element = element("div", { className: "marks", role: "group", ariaLabel: "Commands" });
  readonly tip = element("div", { className: "card tip", role: "tooltip", id: "mark-tip" });
  private marks: Mark[] = [];
  private last = 0;

  constructor(private readonly onChoose: (tick: number) => void) {
    this.hideTip();
    new ResizeObserver(() => this.layOut()).observe(this.element);
    addEventListener("pointerdown", ({ target }) => {
      if (!this.element.contains(target as Node)) this.hideTip();
    });
    addEventListener("keydown", ({ key }) => key === "Escape" && this.hideTip(), { capture: true });
  }

  show(marks: Mark[], last: number): void {
    this.marks = marks;
    this.last = last;
    this.element.hidden = marks.length === 0;
    this.layOut();
  }

  private layOut(): void {
    const slotPixels = Number.parseFloat(getComputedStyle(this.element).getPropertyValue("--slot"));
    const slots = Math.floor(this.element.clientWidth / slotPixels) || 1;
    const placeOf = (mark: Mark) => (slots * mark.tick) / (this.last || 1);
    const bySlot = new Map<number, Mark[]>();
    for (const mark of this.marks) {
      const slot = Math.min(Math.floor(placeOf(mark)), slots - 1);
      bySlot.set(slot, [...(bySlot.get(slot) ?? []), mark]);
    }
    const buttons = [...bySlot].map(([slot, marks]) => {
      const button = this.button(marks);
      button.style.left = `${(100 * slot) / slots}%`;
      button.style.width = `${100 / slots}%`;
      button.append(...marks.map((mark) => pin(placeOf(mark) - slot)));
      return button;
    });
    this.element.replaceChildren(...buttons);
    this.hideTip();
  }

  private button(marks: Mark[]): HTMLButtonElement {
    const [{ tick }] = marks;
    const count = marks.reduce((sum, mark) => sum + mark.count, 0);
    const ariaLabel = `${counted(count, "command")} from ${clock(tick)}`;
    const button = element("button", { type: "button", ariaLabel });
    button.setAttribute("aria-describedby", this.tip.id);
    button.onpointerenter = button.onfocus = () => this.quote(marks, count);
    button.onclick = () => {
      this.quote(marks, count);
      this.onChoose(tick);
    };
    button.onblur = () => this.hideTip();
    // A finger leaves as soon as it lifts, before anyone could read the tip.
    button.onpointerleave = ({ pointerType }) => pointerType !== "touch" && this.hideTip();
    return button;
  }

  private quote(marks: Mark[], count: number): void {
    // A walk is hundreds of commands, which must not crowd out the others.
    const isWalk = ([, text]: [number, string]) => Number(text.startsWith("player "));
    const quoted = marks
      .flatMap((mark) => mark.commands)
      .sort((one, other) => isWalk(one) - isWalk(other))
      .slice(0, QUOTED_MAX)
      .sort(([one], [other]) => one - other);
    const lines = quoted.map(([tick, text]) =>
      element("p", {}, element("span", {}, `tick ${whole(tick)} `), text),
    );
    const more = count - quoted.length;
    if (more) lines.push(element("p", {}, element("span", {}, `and ${whole(more)} more`)));
    this.tip.replaceChildren(...lines);
    this.tip.hidden = false;
  }

  private hideTip(): void {
    this.tip.hidden = true;
  }
}

function pin(share: number): HTMLElement {
  const made = element("i");
  made.style.left = `${100 * share}%`;
  return made;
}
