import type { Mirror } from "../mirror/mirror";
import type { Connection } from "../net/connection";
import type { Rule } from "../net/protocol";
import { titleBar } from "./buttons";
import { element, inWords, write } from "./dom";
import { CONTROLS } from "./rule-controls";
import { spell } from "./rule-values";

/** A control for each rule that can act on the server whose behaviour the world has. */
export class RulesPanel {
  private readonly list = element("fieldset");
  private readonly reason = element("p", "reason");
  private readonly refreshers: (() => void)[] = [];
  private server = "";
  readonly element: HTMLElement = element(
    "section",
    { className: "card rules", ariaLabel: "Rules" },
    titleBar("Rules", () => this.toggle()),
    this.reason,
    this.list,
  );

  constructor(
    private readonly connection: Connection,
    private readonly mirror: Mirror,
  ) {
    mirror.changed.listen(({ fresh }) => {
      const server = String(mirror.status.rules.server);
      if (!fresh && server === this.server) return;
      const focused = this.list.querySelector(":focus")?.id;
      this.server = server;
      this.refreshers.length = 0;
      const rules = mirror.welcome.servers[server] ?? [];
      this.list.replaceChildren(...rules.map((rule) => this.row(rule)));
      if (focused) document.getElementById(focused)?.focus();
    });
  }

  toggle(): void {
    this.element.hidden = !this.element.hidden;
  }

  refresh(): void {
    this.list.disabled = !this.connection.canChange;
    write(this.reason, this.whyDisabled());
    for (const show of this.refreshers) show();
  }

  private whyDisabled(): string {
    if (this.mirror.status.playback) return "A playback's rules cannot be changed.";
    return this.connection.needsToken ? "Changing a rule needs the token." : "";
  }

  private row(rule: Rule): HTMLElement {
    // The control keeps the user's value until the frame that confirms or denies it.
    let unconfirmed = 0;
    const control = CONTROLS[rule.type](rule, async (value) => {
      unconfirmed++;
      await this.connection.untilShown(await this.connection.act(`gamerule ${rule.name} ${value}`));
      unconfirmed--;
    });
    const standard = `by default ${spell(rule.default) || "none"}`;
    const title = `${rule.meaning}\n${rule.name}, ${standard}`;
    const label = element("label", { htmlFor: rule.name }, inWords(rule.name));
    const meaning = element("p", "meaning", `${rule.meaning} (${standard})`);
    const row = element("div", { className: "rule", title }, label, ...control.parts, meaning);
    this.refreshers.push(() => {
      const value = this.mirror.status.rules[rule.name];
      row.classList.toggle("changed", spell(value) !== spell(rule.default));
      row.classList.toggle("idle", this.mirror.status.idle_rules.includes(rule.name));
      if (!unconfirmed) control.show(value);
    });
    return row;
  }
}
