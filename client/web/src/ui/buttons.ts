import { drawing, element } from "./dom";

// Strokes on a grid of 20.
const ICONS = {
  freeze: "M7 4v12M13 4v12",
  play: "M6 4l10 6-10 6z",
  step: "M5 4.5l8 5.5-8 5.5zM16 4v12",
  drop: "M10 9l4.5 2.3v4.9L10 18.5l-4.5-2.3v-4.9zM10 1.5v4M5 3.5v3M15 3.5v3",
  walk: "M11 2.5a1.2 1.2 0 100 2.4 1.2 1.2 0 000-2.4M6 18l3-5.5 1.2-5 2.3 3 2.5.8M9 12.5l3 2 .5 3.5M10.2 7.5L7 8.5l-1.5 3",
  heat: "M10 2c.5 3.5 5 5 5 10a5 5 0 01-10 0c0-2 1-3 2-4 .5 1.5 1 2 2 2 0-3-.5-5 1-8z",
  cutaway: "M10 9l7 3.5-7 3.5-7-3.5zM3 6.5L10 3l7 3.5",
  frame: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4M10 8.5a1.5 1.5 0 100 3 1.5 1.5 0 000-3",
  places:
    "M10 18c-3.5-4-5.5-7-5.5-10a5.5 5.5 0 0111 0c0 3-2 6-5.5 10zM10 6a2 2 0 100 4 2 2 0 000-4",
  measure: "M3.5 15a7.5 7.5 0 1113 0zM10 12l3-4.5",
  rules: "M3 6h7M14 6h3M3 14h3M10 14h7M12 4a2 2 0 100 4 2 2 0 000-4M8 12a2 2 0 100 4 2 2 0 000-4",
  console: "M4 5l5 5-5 5M11 15h6",
  jump: "M10 13V3M6 7l4-4 4 4M4 17h12",
  eye: "M2 10c4-6.5 12-6.5 16 0-4 6.5-12 6.5-16 0zM10 8a2 2 0 100 4 2 2 0 000-4",
  magnet: "M4 3v8a6 6 0 0012 0V3h-4v8a2 2 0 01-4 0V3zM4 6.5h4M12 6.5h4",
  close: "M5 5l10 10M15 5L5 15",
};

export type IconName = keyof typeof ICONS;

export function icon(name: IconName): SVGElement {
  const path = drawing("path", { d: ICONS[name] });
  return drawing("svg", { class: "icon", viewBox: "0 0 20 20", "aria-hidden": "true" }, path);
}

export function button(text: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", className: "plain", onclick }, text);
}

/** A button whose text gives way to its icon where there is no room. */
export function tool(name: IconName, text: string, title: string, onclick: () => void) {
  const properties = {
    type: "button",
    className: "tool",
    title,
    ariaLabel: text,
    onclick,
  } as const;
  return element("button", properties, icon(name), element("span", {}, text));
}

export function closer(onclick: () => void): HTMLButtonElement {
  const properties = { type: "button", className: "closer", ariaLabel: "Close", onclick } as const;
  return element("button", properties, icon("close"));
}

export function titleBar(title: string, close: () => void): HTMLElement {
  return element("header", {}, element("h2", {}, title), closer(close));
}

export function press(target: HTMLElement, pressed: boolean): void {
  target.ariaPressed = String(pressed);
}

/** Colours a slider's track up to its thumb. */
export function paintTrack(slider: HTMLInputElement): void {
  const [value, low, high] = [slider.value, slider.min, slider.max].map(Number);
  slider.style.setProperty("--share", `${(100 * (value - low)) / (high - low || 1)}%`);
}
