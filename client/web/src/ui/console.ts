import type { Connection } from "../net/connection";
import type { Reply } from "../net/protocol";
import { store, stored } from "../storage";
import { closer } from "./buttons";
import { element } from "./dom";

const ENTRIES_MAX = 200;
const HISTORY_MAX = 100;
const SHOWN_CHARACTERS_MAX = 20_000;

/** A command line with history. Its log also shows the commands behind the controls. */
export class Console {
  private readonly log = element("div", { className: "log", role: "log" });
  private readonly input = element("input", {
    type: "text",
    ariaLabel: "Command",
    placeholder: "Type a command, such as help",
    spellcheck: false,
    autocapitalize: "off",
    autocomplete: "off",
  });
  private readonly history = stored("history")?.split("\n") ?? [];
  /** The place in the history; past its end is the line being written. */
  private cursor = this.history.length;
  private draft = "";
  readonly element: HTMLElement = element(
    "section",
    { className: "card console", ariaLabel: "Console", hidden: true },
    this.log,
    element(
      "div",
      "prompt",
      this.input,
      closer(() => this.toggle()),
    ),
  );

  constructor(private readonly connection: Connection) {
    connection.acted.listen(({ text, reply }) => this.answer(this.echo(text), reply));
    this.input.onkeydown = (event) => {
      if (event.isComposing) return;
      if (event.key === "Enter") this.submit();
      else if (event.key === "Escape") this.toggle();
      else if (event.key === "ArrowUp") this.recall(-1);
      else if (event.key === "ArrowDown") this.recall(1);
      else return;
      event.preventDefault();
    };
  }

  open(): void {
    this.element.hidden = false;
    this.input.focus();
    this.log.scrollTop = this.log.scrollHeight;
  }

  toggle(): void {
    if (this.element.hidden) {
      this.open();
    } else {
      this.input.blur();
      this.element.hidden = true;
    }
  }

  private async submit(): Promise<void> {
    const text = this.input.value.trim();
    if (!text) return;
    if (text !== this.history.at(-1)) this.history.push(text);
    this.history.splice(0, this.history.length - HISTORY_MAX);
    store("history", this.history.join("\n"));
    this.cursor = this.history.length;
    this.input.value = "";
    this.answer(this.echo(text), await this.connection.command(text));
  }

  private recall(step: number): void {
    if (this.cursor === this.history.length) this.draft = this.input.value;
    this.cursor = Math.min(Math.max(this.cursor + step, 0), this.history.length);
    this.input.value = this.history[this.cursor] ?? this.draft;
  }

  private echo(text: string): HTMLElement {
    const entry = element("div", "entry", element("div", "said", shortened(text)));
    this.log.append(entry);
    if (this.log.childElementCount > ENTRIES_MAX) this.log.firstElementChild?.remove();
    return entry;
  }

  private answer(entry: HTMLElement, { ok, message }: Reply): void {
    entry.append(element("pre", ok ? "" : "failed", shortened(message)));
    this.log.scrollTop = this.log.scrollHeight;
  }
}

function shortened(text: string): string {
  return text.length > SHOWN_CHARACTERS_MAX ? `${text.slice(0, SHOWN_CHARACTERS_MAX)}…` : text;
}
