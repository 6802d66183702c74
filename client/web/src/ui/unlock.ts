import type { Connection } from "../net/connection";
import type { Access } from "../net/socket";
import { type Tokens, tokenInLink } from "../net/token";
import { titleBar } from "./buttons";
import { element, write } from "./dom";

export const NEW_LINKS = "The server has restarted, and its links are new.";
const ASKING = "Paste a link that clumpsim serve printed, or just its token.";
const UNKNOWN_TOKEN =
  "That token does not open this server. It may be mistyped, or from before the server's last start.";

/** Why an offered token, which would have given this access, was not taken. */
export function whyDeclined(access: Access, tokens: Tokens): string {
  const reason = access === "none" ? UNKNOWN_TOKEN : "That token does not let you command.";
  return tokens.held && tokens.access !== "none" ? `${reason} This tab keeps its own.` : reason;
}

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
  private readonly request = element("p");
  private readonly outcome = element("p", { role: "status" });
  private readonly form = element("form", {}, this.input, element("button", "primary", "Unlock"));
  readonly element: HTMLDialogElement = element(
    "dialog",
    { className: "card", ariaLabel: "Unlock" },
    titleBar("This needs the server's token", () => this.element.close()),
    this.request,
    this.form,
    this.outcome,
  );

  constructor(private readonly connection: Connection) {
    const { tokens } = connection;
    this.form.onsubmit = (event) => {
      event.preventDefault();
      const text = this.input.value.trim();
      this.input.value = "";
      if (!text) return;
      this.tell("Waiting for the server to check it…");
      tokens.offer(tokenInLink(text) ?? text);
    };
    tokens.adopted.listen(() => this.element.close());
    tokens.declined.listen((access) => {
      if (connection.state === "locked") this.open();
      this.tell(whyDeclined(access, tokens), "failed");
    });
    connection.changed.listen(() => {
      if (connection.canQuery) this.element.close();
      if (connection.state !== "locked" || tokens.checking) return;
      this.open();
      if (tokens.held && !tokens.outdated) this.tell(UNKNOWN_TOKEN, "failed");
    });
  }

  open(): void {
    write(this.request, this.connection.tokens.outdated ? `${NEW_LINKS} ${ASKING}` : ASKING);
    this.tell("");
    if (!this.element.open) this.element.showModal();
  }

  private tell(text: string, className = ""): void {
    write(this.outcome, text);
    this.outcome.className = className;
  }
}
