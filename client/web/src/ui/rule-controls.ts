/** The control for each type of rule. */

import type { Rule, RuleValue } from "../net/protocol";
import { element, inWords, write } from "./dom";
import { readValue, spell } from "./rule-values";
import { Slider } from "./slider";
import { SpellingError } from "./typed-numbers";

// A range wider than this gets a logarithmic slider.
const LINEAR_MAX = 200;

type Setter = (value: boolean | string) => void;

interface Control {
  parts: HTMLElement[];
  show(value: RuleValue): void;
}

/** A text field. Enter or leaving it sends what was typed, and Esc restores the value. */
class RuleField {
  readonly input: HTMLInputElement;
  readonly error: HTMLElement;
  private shown = "";
  private edited = false;

  constructor(
    private readonly rule: Rule,
    private readonly set: Setter,
  ) {
    const input = element("input", {
      type: "text",
      id: rule.name,
      // A phone's keypad for numbers may lack the minus and the point.
      inputMode: rule.type === "int" && rule.minimum >= 0 ? "numeric" : "text",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: false,
    });
    this.input = input;
    this.error = element("p", { className: "failed", role: "alert", id: `${rule.name}-error` });
    input.setAttribute("aria-describedby", this.error.id);
    input.oninput = () => {
      this.edited = true;
      this.complain("");
    };
    input.onkeydown = (event) => {
      if (event.isComposing) return;
      if (event.key === "Enter") this.send();
      if (event.key !== "Escape") return;
      this.restore();
      this.complain("");
      input.blur();
    };
    input.onblur = () => queueMicrotask(() => this.leave());
  }

  show(text: string): void {
    if (text !== this.shown) this.complain("");
    this.shown = text;
    if (!this.edited || this.input.matches(":disabled")) this.restore();
  }

  /** Drops what was typed. */
  restore(): void {
    this.edited = false;
    if (this.input.value !== this.shown) this.input.value = this.shown;
  }

  /** A field also loses the focus when the window does, or when the panel is disabled or rebuilt. */
  private leave(): void {
    const { input } = this;
    if (document.activeElement === input) return;
    if (input.isConnected && input.matches(":enabled")) this.send();
    this.edited = false;
  }

  private send(): void {
    if (!this.edited) return;
    try {
      const value = readValue(this.rule, this.input.value);
      this.edited = false;
      if (value) this.set(value);
    } catch (error) {
      if (!(error instanceof SpellingError)) throw error;
      this.complain(error.message);
      this.error.scrollIntoView({ block: "nearest" });
    }
  }

  private complain(text: string): void {
    write(this.error, text);
    this.input.ariaInvalid = String(text !== "");
  }
}

function toggle(rule: Rule, set: Setter): Control {
  const box = element("input", { type: "checkbox", role: "switch", id: rule.name });
  box.onchange = () => set(box.checked);
  return {
    parts: [box],
    show(value) {
      box.checked = Boolean(value);
    },
  };
}

function number(rule: Rule, set: Setter): Control {
  const { minimum, maximum } = rule;
  const logarithmic = maximum - minimum > LINEAR_MAX;
  const toTrack = (value: number) => (logarithmic ? Math.log(value - minimum + 1) : value);
  const fromTrack = (place: number) => {
    if (!logarithmic) return place;
    const rounded = Number(Math.round(Math.exp(place) + minimum - 1).toPrecision(2));
    return place > toTrack(maximum) - 0.05 ? maximum : Math.min(rounded, maximum);
  };
  let current = Number.NaN;
  const field = new RuleField(rule, set);
  const slider = new Slider(`${inWords(rule.name)} slider`, {
    onMove(place) {
      field.restore();
      field.show(String(fromTrack(place)));
    },
    onSet(place) {
      if (fromTrack(place) === current) return;
      current = fromTrack(place);
      set(String(current));
    },
  });
  const step = rule.type === "int" ? 1 : 0.25;
  slider.setRange(toTrack(minimum), toTrack(maximum), logarithmic ? "any" : step);
  return {
    parts: [field.input, field.error, slider.element],
    show(value) {
      current = Number(value);
      if (slider.held) return;
      field.show(String(value));
      slider.element.ariaValueText = String(value);
      // Near a logarithmic slider's low end, it takes several presses of a key to reach a new value.
      if (fromTrack(slider.value) !== current) slider.show(toTrack(current));
    },
  };
}

function menu(rule: Rule, set: Setter): Control {
  const options = rule.choices.map((choice) => element("option", {}, choice));
  const select = element("select", { id: rule.name }, ...options);
  select.onchange = () => set(select.value);
  return {
    parts: [select],
    show(value) {
      if (select.value !== value) select.value = String(value);
    },
  };
}

function table(rule: Rule, set: Setter): Control {
  const field = new RuleField(rule, set);
  field.input.className = "table";
  field.input.placeholder = "dirt:300,sand:600";
  return { parts: [field.input, field.error], show: (value) => field.show(spell(value)) };
}

export const CONTROLS = { bool: toggle, int: number, float: number, choice: menu, table };
