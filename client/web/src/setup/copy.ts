import type { Connection } from "../net/connection";
import { button, titleBar } from "../ui/buttons";
import { element, write } from "../ui/dom";

interface CopiedSetUp {
  scenario: string;
  sweep: string;
  notes: string[];
}

/** The button that copies the set-up, and the dialog that shows what was copied. */
export class SetUpCopy {
  readonly button = button("Copy set-up", () => this.open());
  private readonly scenario = textBox("Scenario", 10);
  private readonly sweep = textBox("Sweep command", 4);
  private readonly notes = element("ul");
  private readonly outcome = element("p", { role: "status" });
  readonly dialog: HTMLDialogElement = element(
    "dialog",
    { className: "card set-up-copy", ariaLabel: "The set-up" },
    titleBar("The set-up", () => this.dialog.close()),
    this.outcome,
    this.section(this.scenario, "Save it as setup.toml, for clumpsim replay."),
    this.section(this.sweep, "Run it on the server's computer."),
    this.notes,
  );

  constructor(private readonly connection: Connection) {}

  private section(box: HTMLTextAreaElement, advice: string): HTMLElement {
    const copy = button("Copy", () => this.copy(box));
    copy.ariaLabel = `Copy the ${box.ariaLabel?.toLowerCase()}`;
    const title = element("span", {}, element("b", {}, box.ariaLabel ?? ""), ` ${advice}`);
    return element("section", {}, element("div", "row", title, copy), box);
  }

  private async open(): Promise<void> {
    const reply = await this.connection.command<CopiedSetUp>("setup");
    const { scenario = "", sweep = "", notes = [] } = reply.data;
    [this.scenario.value, this.sweep.value] = [scenario, sweep];
    this.notes.replaceChildren(...notes.map((note) => element("li", {}, note)));
    this.dialog.classList.toggle("refused", !reply.ok);
    write(this.outcome, reply.ok ? "" : `It cannot be copied: ${reply.message}`);
    if (!this.dialog.open) this.dialog.showModal();
    if (reply.ok) await this.copy(this.scenario);
  }

  /** Browsers offer the clipboard only over TLS or on this computer, and may still refuse it. */
  private async copy(box: HTMLTextAreaElement): Promise<void> {
    const name = box.ariaLabel?.toLowerCase();
    try {
      await navigator.clipboard.writeText(box.value);
      write(this.outcome, `The ${name} is on the clipboard.`);
    } catch {
      box.focus();
      box.select();
      write(
        this.outcome,
        `This page may not use the clipboard. The ${name} is selected for you to copy.`,
      );
    }
  }
}

function textBox(ariaLabel: string, rows: number): HTMLTextAreaElement {
  return element("textarea", { ariaLabel, rows, readOnly: true, spellcheck: false });
}
