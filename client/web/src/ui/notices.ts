import type { Mirror } from "../mirror/mirror";
import type { Connection } from "../net/connection";
import { button } from "./buttons";
import { element, whole, write } from "./dom";
import { NEW_LINKS, UnlockDialog, whyDeclined } from "./unlock";

const FAILURE_MS = 6000;
const DELAYS = {
  silent: "The server is not answering. What you send now may still run.",
  busy: "The server is busy compiling, or with a long tick or command. What you send will wait.",
};
// While the view catches up, missing items are expected and get no notice.
const SHORTFALL_MS = 600;

/** Tells the user when the page is disconnected, kept waiting, locked, or shows only part of the world. */
export class Notices {
  readonly dialog: UnlockDialog;
  private readonly statusText = element("span");
  private readonly unlock = button("Enter token", () => this.dialog.open());
  private readonly access = element("div", "card notice", this.statusText, this.unlock);
  private readonly part = element("div", "card notice part");
  private readonly delay = element("div", "card notice delay");
  private readonly failure = element("div", { className: "card notice failed", hidden: true });
  readonly element = element(
    "div",
    { className: "notices", role: "status" },
    this.access,
    this.delay,
    this.part,
    this.failure,
  );
  private failedUntil = 0;
  private wholeAt = 0;

  constructor(
    private readonly connection: Connection,
    private readonly mirror: Mirror,
  ) {
    this.dialog = new UnlockDialog(connection);
    connection.acted.listen(({ reply }) => {
      if (!reply.ok) this.fail(reply.message.split("\n")[0]);
    });
    connection.tokens.declined.listen((access) => {
      if (!this.dialog.element.open) this.fail(whyDeclined(access, connection.tokens));
    });
  }

  refresh(): void {
    const { state, canQuery, needsToken, refusal, tokens } = this.connection;
    const words = {
      connecting: "Connecting to the server…",
      "cut off": "Cut off from the server. Trying again…",
      "server full": "The server has too many clients. Trying again…",
      locked: tokens.outdated ? NEW_LINKS : "This server shows its world only with its token.",
      refused: `The server refused this page: ${refusal}. Try reloading it.`,
      live: tokens.outdated ? `Watching only. ${NEW_LINKS}` : "Watching only",
    };
    write(this.statusText, words[state]);
    this.access.hidden = canQuery;
    this.unlock.hidden = !needsToken;
    write(this.delay, this.whyItWaits());
    this.delay.hidden = !this.delay.textContent;
    document.body.classList.toggle("stale", state !== "live");
    write(this.part, state === "live" ? this.whatIsMissing() : "");
    this.part.hidden = !this.part.textContent;
    // A command that went unanswered matters most once the page is back.
    if (state === "cut off" && !this.failure.hidden)
      this.failedUntil = performance.now() + FAILURE_MS;
    this.failure.hidden = performance.now() >= this.failedUntil;
  }

  private fail(text: string): void {
    write(this.failure, text);
    this.failedUntil = performance.now() + FAILURE_MS;
  }

  private whyItWaits(): string {
    const { state, pulse } = this.connection;
    return pulse.delay && (state === "live" || pulse.delay === "busy") ? DELAYS[pulse.delay] : "";
  }

  private whatIsMissing(): string {
    const { status, items } = this.mirror;
    if (items.length >= status.entities) this.wholeAt = performance.now();
    const share = `${whole(items.length)} of ${whole(status.entities)} entities`;
    const sentences = [];
    if (status.partial) sentences.push(`Showing a sample: ${share}. Zoom in for all.`);
    else if (performance.now() - this.wholeAt > SHORTFALL_MS) {
      sentences.push(`Showing ${share}. The rest are out of view.`);
    }
    if (status.partial_blocks) sentences.push("Only the nearest blocks are drawn.");
    return sentences.join(" ");
  }
}
