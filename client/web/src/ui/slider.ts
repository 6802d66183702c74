import { paintTrack } from "./buttons";
import { element } from "./dom";

// Half of a touch target: a finger this near to the thumb is on it.
const FINGER_GRIP_PX = 22;
const MOUSE_GRIP_PX = 8;
// A finger that has moved less than this is neither dragging nor scrolling yet.
const SLOP_PX = 8;
// A thumb's width, unless the style sets another.
const THUMB_PX = 12;

export interface SliderOptions {
  /** Called for each value on the way. */
  onMove?(value: number): void;
  /** Called for the value at which the user lets go. */
  onSet?(value: number): void;
  /** Whether a press on the bare track moves the thumb there. Only where that does no harm. */
  jumps?: boolean;
}

interface Finger {
  x: number;
  y: number;
  /** The value from which a drag starts. */
  from: number;
  gesture: "undecided" | "drag" | "ignored";
}

/**
 * A range input that no stray press sets. The browser's own takes a value from any click or touch,
 * also one that scrolls the panel. This one follows only a sideways drag of its thumb.
 */
export class Slider {
  readonly element: HTMLInputElement;
  private shown = 0;
  private mouseDown = false;
  private finger: Finger | null = null;

  constructor(
    label: string,
    private readonly options: SliderOptions,
  ) {
    const input = element("input", { type: "range", className: "slider", ariaLabel: label });
    this.element = input;
    // The browser also reports a change after a touch whose value was undone.
    let moved = false;
    input.oninput = () => {
      moved = !this.finger;
      if (moved) this.move(input.valueAsNumber);
      else this.place(this.shown);
    };
    input.onchange = () => {
      if (moved) options.onSet?.(this.shown);
      moved = false;
    };
    input.onmousedown = (event) => {
      if (options.jumps || this.isOnThumb(event.x, MOUSE_GRIP_PX)) this.holdUntilMouseUp();
      else event.preventDefault();
    };
    input.addEventListener("touchstart", (event) => this.touch(event), { passive: true });
    input.addEventListener("touchmove", (event) => this.drag(event), { passive: true });
    input.addEventListener("touchend", (event) => this.lift(event));
    input.addEventListener("touchcancel", (event) => this.lift(event));
  }

  get value(): number {
    return this.shown;
  }

  /** Whether a finger or the mouse is on it. */
  get held(): boolean {
    return this.mouseDown || (this.finger !== null && this.finger.gesture !== "ignored");
  }

  setRange(minimum: number, maximum: number, step: number | "any" = 1): void {
    const range = { min: String(minimum), max: String(maximum), step: String(step) };
    const { min, max } = this.element;
    if (min === range.min && max === range.max && this.element.step === range.step) return;
    Object.assign(this.element, range);
    this.place(this.shown);
  }

  /** Moves the thumb, unless the user holds it. */
  show(value: number): void {
    if (!this.held) this.place(value);
  }

  private place(value: number): void {
    this.element.valueAsNumber = value;
    this.shown = this.element.valueAsNumber;
    paintTrack(this.element);
  }

  private move(value: number): void {
    this.place(value);
    this.options.onMove?.(this.shown);
  }

  private holdUntilMouseUp(): void {
    const listening = new AbortController();
    const release = () => {
      this.mouseDown = false;
      listening.abort();
    };
    this.mouseDown = true;
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, release, { signal: listening.signal });
    }
  }

  private get thumbWidth(): number {
    const width = getComputedStyle(this.element).getPropertyValue("--thumb");
    return Number.parseFloat(width) || THUMB_PX;
  }

  private get valuePerPixel(): number {
    const { min, max, offsetWidth } = this.element;
    return (Number(max) - Number(min)) / (offsetWidth - this.thumbWidth);
  }

  private valueAt(x: number): number {
    const left = this.element.getBoundingClientRect().left + this.thumbWidth / 2;
    return Number(this.element.min) + (x - left) * this.valuePerPixel;
  }

  private isOnThumb(x: number, gripPixels: number): boolean {
    return Math.abs(this.valueAt(x) - this.shown) <= gripPixels * this.valuePerPixel;
  }

  private touch(event: TouchEvent): void {
    if (event.targetTouches.length > 1 || this.element.matches(":disabled")) return;
    const { clientX: x, clientY: y } = event.changedTouches[0];
    const onThumb = this.isOnThumb(x, FINGER_GRIP_PX);
    const gesture = onThumb || this.options.jumps ? "undecided" : "ignored";
    this.finger = { x, y, from: onThumb ? this.shown : this.valueAt(x), gesture };
  }

  private drag(event: TouchEvent): void {
    const { finger } = this;
    if (!finger) return;
    const { clientX, clientY } = event.targetTouches[0];
    const [across, down] = [clientX - finger.x, clientY - finger.y];
    if (finger.gesture === "undecided" && Math.hypot(across, down) > SLOP_PX) {
      finger.gesture = Math.abs(across) > 2 * Math.abs(down) ? "drag" : "ignored";
    }
    if (finger.gesture === "drag") this.move(finger.from + across * this.valuePerPixel);
  }

  private lift(event: TouchEvent): void {
    const { finger } = this;
    if (!finger || event.targetTouches.length) return;
    // Otherwise the browser makes a click of a tap, which would set a value.
    if (event.cancelable) event.preventDefault();
    this.finger = null;
    if (event.type === "touchcancel") return;
    const tapped = finger.gesture === "undecided" && this.options.jumps;
    if (tapped) this.move(finger.from);
    if (tapped || finger.gesture === "drag") this.options.onSet?.(this.shown);
  }
}
