import type { Connection } from "../net/connection";
import type { Reply } from "../net/protocol";
import { tokenInLink } from "../net/token";
import { store, stored } from "../storage";
import { button, closer } from "./buttons";
import { byPointer, element } from "./dom";

const ENTRIES_MAX = 200;
const HISTORY_MAX = 100;
const SHOWN_CHARACTERS_MAX = 20_000;
// The server ends some errors with the line, and a caret under the place.
const CARET = /\n( *)\^$/;

/** A command line with history. Its log also shows the commands behind the controls. */
export class Console {
  private readonly log = element("div", { className: "log", role: "log" });
  private readonly input = element("input", {
    type: "text",
    ariaLabel: "Command",
    enterKeyHint: "send",
    spellcheck: false,
    autocapitalize: "off",
    autocomplete: "off",
  });
  private readonly earlier = button("↑", () => this.recall(-1));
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
      this.earlier,
      closer(() => this.toggle()),
    ),
  );

  constructor(private readonly connection: Connection) {
    connection.acted.listen(({ text, reply }) => this.answer(this.echo(text), text, reply));
    connection.changed.listen(() => {
      this.input.placeholder = connection.needsToken
        ? byPointer("To send commands, choose Enter token", "Tap Enter token")
        : byPointer("Type a command, such as help", "Try help");
    });
    this.earlier.ariaLabel = "Earlier line";
    this.earlier.classList.add("earlier");
    // The field keeps the focus, and so a phone keeps its keyboard open.
    this.earlier.onmousedown = (event) => event.preventDefault();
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
    this.input.value = "";
    // A pasted link is no command, and its token must stay out of the log and the history.
    const token = /^https?:\S+$/i.test(text) && tokenInLink(text);
    if (token) return this.connection.tokens.offer(token);
    if (text !== this.history.at(-1)) this.history.push(text);
    this.history.splice(0, this.history.length - HISTORY_MAX);
    store("history", this.history.join("\n"));
    this.cursor = this.history.length;
    this.answer(this.echo(text), text, await this.connection.command(text));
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
    this.log.scrollTop = this.log.scrollHeight;
    return entry;
  }

  private answer(entry: HTMLElement, text: string, { ok, message }: Reply): void {
    const shown = shortened(message);
    const answer = ok ? element("pre", {}, shown) : element("pre", "failed", ...markFault(shown));
    entry.append(answer);
    if (!ok) answer.before(button("Edit", () => this.edit(text)));
    this.log.scrollTop = this.log.scrollHeight;
    // An error's cause comes first, so one that is too long to fit is shown from its start.
    const above = this.log.getBoundingClientRect().top - answer.getBoundingClientRect().top;
    if (!ok && above > 0) this.log.scrollTop -= above;
  }

  private edit(text: string): void {
    this.cursor = this.history.length;
    this.input.value = text;
    this.input.focus();
  }
}

/** A caret would point at the wrong place once the lines wrap, so the word itself is marked. */
function markFault(message: string): (Node | string)[] {
  const caret = CARET.exec(message);
  if (!caret) return [message];
  const lineStart = message.lastIndexOf("\n", caret.index - 1) + 1;
  const letters = [...message.slice(lineStart, caret.index)];
  const before = message.slice(0, lineStart) + letters.slice(0, caret[1].length).join("");
  const rest = letters.slice(caret[1].length).join("");
  const word = /^\w+|^./u.exec(rest)?.[0] ?? " ";
  return [before, element("mark", {}, word), rest.slice(word.length)];
}

function shortened(text: string): string {
  return text.length > SHOWN_CHARACTERS_MAX ? `${text.slice(0, SHOWN_CHARACTERS_MAX)}…` : text;
}
