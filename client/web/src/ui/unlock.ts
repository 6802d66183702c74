import type { Connection } from "../net/connection";
import { tokenInLink } from "../net/token";
import { closer } from "./buttons";
import { element, write } from "./dom";

/** Asks for the token. */
export class UnlockDialog {
  private readonly input = element("input", {
    type: "password",
    ariaLabel: "Token",
    placeholder: "Token or link",
    autocomplete: "off",
    autofocus: true,
    required: true,
  });
  private readonly errorText = element("p", "failed");
  private readonly form = element("form", {}, this.input, element("button", "primary", "Unlock"));
  readonly element: HTMLDialogElement = element(
    "dialog",
    "card",
    element(
      "header",
      {},
      element("h2", {}, "This needs the server's token"),
      closer(() => this.element.close()),
    ),
    element("p", {}, "Paste the browser link that clumpsim serve printed, or just its token."),
    this.form,
    this.errorText,
  );
  private tried = false;

  constructor(connection: Connection) {
    this.form.onsubmit = (event) => {
      event.preventDefault();
      const text = this.input.value.trim();
      this.input.value = "";
      this.tried = true;
      this.element.close();
      connection.unlock(tokenInLink(text) ?? text);
    };
    connection.changed.listen(() => {
      if (connection.state !== "live" && connection.state !== "locked") return;
      if (connection.canQuery) this.element.close();
      else if (this.tried || connection.state === "locked") this.open(this.tried);
      this.tried = false;
    });
  }

  open(refused = false): void {
    write(this.errorText, refused ? "That token does not let you command this server." : "");
    if (!this.element.open) this.element.showModal();
  }
}
