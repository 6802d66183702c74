import type { Player } from "../net/protocol";
import type { Viewer } from "../viewer";
import { type IconName, icon, press } from "./buttons";
import { counted, element, whole, write } from "./dom";
import { stick } from "./stick";

const EXCUSE_MS = 6000;

interface Stack {
  name: string;
  count: number;
}

/** The controls of a walk, and what the player holds. */
export class WalkBar {
  readonly element: HTMLElement;
  private readonly walker = element("b");
  private readonly holding = element("span");
  private readonly excuse = element("p", { className: "excuse", role: "status" });
  private readonly magnet: HTMLButtonElement;
  private answer = { name: "", revision: -1, inventory: [] as Stack[] };
  private asking = false;
  private droppedNothingAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly viewer: Viewer) {
    const { driver } = viewer;
    const jump = control("jump", "Jump", "Space", () => driver.jump());
    jump.onpointerdown = ({ pointerId }) => {
      jump.setPointerCapture(pointerId);
      driver.keepJumping(true);
    };
    jump.onlostpointercapture = () => driver.keepJumping(false);
    // The pointer has jumped already when its click comes; a key's click has no count.
    jump.onclick = ({ detail }) => detail === 0 && driver.jump();
    this.magnet = control("magnet", "Magnet", "M", () => driver.toggleMagnet());
    const actions = element(
      "div",
      "actions",
      element("span", "keys", element("kbd", {}, "WASD"), "Walk"),
      jump,
      control("drop", "Drop stack", "Q", () => driver.drop()),
      control("eye", "Eye", "E", () => driver.throwEye()),
      this.magnet,
      control("close", "Leave", "Esc", () => driver.release()),
    );
    this.element = element(
      "section",
      { className: "walking", ariaLabel: "Walking", hidden: true },
      stick((step) => driver.push("stick", step)),
      element("div", "card", element("p", {}, this.walker, this.holding), this.excuse, actions),
    );
    driver.droppedNothing.listen(() => {
      this.droppedNothingAt = performance.now();
    });
  }

  refresh(): void {
    const { player } = this.viewer.driver;
    this.element.hidden = !player;
    if (!player) return;
    if (player.items) this.askForInventory(player.name);
    write(this.walker, player.name);
    write(this.holding, ` holds ${this.describeInventory(player)}`);
    write(this.excuse, this.whyNothingHappens(player));
    press(this.magnet, player.magnet);
  }

  /** Names the stack that would be dropped next. */
  private describeInventory({ name, items }: Player): string {
    if (!items) return "nothing";
    const [first, ...others] = name === this.answer.name ? this.answer.inventory : [];
    if (!first) return counted(items, "item");
    const more = others.reduce((sum, stack) => sum + stack.count, 0);
    return `${first.name} x${first.count}${more ? ` and ${whole(more)} more` : ""}`;
  }

  private whyNothingHappens({ items }: Player): string {
    if (!items && performance.now() - this.droppedNothingAt < EXCUSE_MS)
      return "Nothing to drop. Walk over items to pick them up.";
    return this.viewer.mirror.status.pace.frozen ? "Resume the world to move." : "";
  }

  private async askForInventory(name: string): Promise<void> {
    const { connection, mirror } = this.viewer;
    const { revision } = mirror.status;
    if (this.asking || (name === this.answer.name && revision === this.answer.revision)) return;
    this.asking = true;
    const { ok, data } = await connection.command<{ inventory: Stack[] }>(`player ${name}`);
    this.answer = { name, revision, inventory: ok ? data.inventory : [] };
    this.asking = false;
  }
}

function control(picture: IconName, text: string, key: string, act: () => void) {
  const made = element(
    "button",
    { type: "button", ariaLabel: text, ariaKeyShortcuts: key, onclick: act },
    icon(picture),
    element("kbd", {}, key),
    text,
  );
  // A browser makes no click of a tap while another finger is on the stick.
  made.addEventListener("touchstart", (event) => {
    event.preventDefault();
    act();
  });
  return made;
}
