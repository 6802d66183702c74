import type { Link } from "../net/link";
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
  private readonly complaint = element("p", "failed");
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
    this.complaint,
  );
  private tried = false;

  constructor(link: Link) {
    this.form.onsubmit = (event) => {
      event.preventDefault();
      const text = this.input.value.trim();
      this.input.value = "";
      this.tried = true;
      this.element.close();
      link.unlock(tokenInLink(text) ?? text);
    };
    link.changed.listen(() => {
      if (link.state !== "live" && link.state !== "locked") return;
      if (link.canAsk) this.element.close();
      else if (this.tried || link.state === "locked") this.open(this.tried);
      this.tried = false;
    });
  }

  open(refused = false): void {
    write(this.complaint, refused ? "That token does not let you command this server." : "");
    if (!this.element.open) this.element.showModal();
  }
}
