import { panOutFromUnder } from "../control/clear-of-card";
import { Following } from "../control/following";
import type { Choice } from "../control/selection";
import { listenForSelectionKeys } from "../control/selection-keys";
import type { Viewer } from "../viewer";
import { type BlockRecord, blockDetails, type Use, usesOf } from "./block-details";
import { button, closer, press } from "./buttons";
import { byPointer, element, fill, write } from "./dom";
import {
  type Explanation,
  type ItemRecord,
  itemDetails,
  type MinecartRecord,
  minecartDetails,
  type PlayerRecord,
  playerDetails,
  verdict,
} from "./entity-details";

/** Describes the selection, and keeps asking the server for what frames leave out. */
export class Inspector {
  private readonly body = element("div", "details");
  private readonly advice = element("span", "advice");
  private readonly useButtons = element("span", "uses");
  private readonly follow = button("Follow", () => this.following.toggle());
  private readonly takeOver = button("Take over", () => {
    const [choice] = this.viewer.selection.choices;
    if (choice.type !== "player") return;
    this.viewer.driver.take(choice.name);
    this.viewer.selection.choose(null);
  });
  readonly element = element(
    "section",
    { className: "card inspector", ariaLabel: "Inspector", tabIndex: -1 },
    closer(() => this.viewer.selection.choose(null)),
    this.body,
    element("footer", {}, this.advice, this.useButtons, this.takeOver, this.follow),
  );
  private readonly following: Following;
  private uses: Use[] = [];
  private answer = { query: "", revision: -1, data: undefined as unknown };
  private asking = false;

  constructor(private readonly viewer: Viewer) {
    this.following = new Following(viewer);
    panOutFromUnder(this.element, viewer);
    listenForSelectionKeys(viewer, this.element, () => this.use(0));
    viewer.connection.opening.listen(() => {
      this.answer.query = ""; // the next world may have the same revision
    });
  }

  refresh(): void {
    const { selection, connection, mirror } = this.viewer;
    const [first, second] = selection.choices;
    this.element.hidden = !first;
    this.uses = [];
    if (!first) return;
    const query = queryFor(first, second);
    this.ask(query);
    const data = query === this.answer.query ? this.answer.data : undefined;
    fill(this.body, this.details(first, data));
    if (first.type === "block") this.uses = usesOf(mirror, first.cell, data as BlockRecord);
    fill(
      this.useButtons,
      this.uses.map(({ verb }, index) => this.useButton(verb, index)),
    );
    write(this.advice, this.adviceOn(first, second));
    this.follow.hidden = first.type === "block" || second !== undefined;
    this.takeOver.hidden = first.type !== "player";
    this.takeOver.disabled = !connection.canChange;
    press(this.follow, this.following.on);
  }

  private details(first: Choice, data: unknown): HTMLElement[] {
    const { mirror, selection } = this.viewer;
    if (first.type === "block") return blockDetails(mirror, first.cell, data as BlockRecord);
    if (first.type === "player") {
      const player = mirror.status.players.find(({ name }) => name === first.name);
      return playerDetails(player, data as PlayerRecord);
    }
    if (first.type === "minecart") {
      const cart = mirror.status.minecarts_in_view.find(({ id }) => id === first.id);
      return minecartDetails(cart, data as MinecartRecord);
    }
    if (selection.items.length === 1) return itemDetails(mirror, first, data as ItemRecord);
    const titles = selection.items.flatMap((item) => itemDetails(mirror, item, undefined, true));
    return data ? [...titles, verdict(data as Explanation)] : titles;
  }

  private adviceOn(first: Choice, second?: Choice): string {
    const { connection, mirror } = this.viewer;
    const isUsable = this.uses.length > 0;
    if (connection.state !== "live") return "Not connected";
    if (!connection.canQuery)
      return `${isUsable ? "Using it and its details" : "Details"} need the token`;
    if (isUsable && !connection.canChange) return "A playback cannot be changed";
    if (first.type === "block" && this.element.matches(":focus-visible")) {
      return `Arrows, Page Up and Page Down go to the next block${isUsable ? "; U uses it" : ""}`;
    }
    if (isUsable && mirror.status.pace.frozen)
      return "The world is frozen: Step shows what follows";
    if (first.type !== "item" || second) return "";
    return `${byPointer("Click", "Tap")} a second clump to compare, or this one for what is under it`;
  }

  /** `fill` may keep an equal button of an earlier selection, so it looks its use up when pressed. */
  private useButton(verb: string, index: number): HTMLElement {
    const made = button(verb, () => this.use(index));
    made.classList.add("primary");
    made.disabled = !this.viewer.connection.canChange;
    return made;
  }

  private use(index: number): void {
    const use = this.uses.at(index);
    if (use) this.viewer.connection.act(`use ${use.cell.join(" ")}`);
  }

  private async ask(query: string): Promise<void> {
    const { connection, mirror } = this.viewer;
    const { revision } = mirror.status;
    const known = query === this.answer.query && revision === this.answer.revision;
    if (known || this.asking || !connection.canQuery) return;
    this.asking = true;
    const reply = await connection.command(query);
    const isNew = query !== this.answer.query;
    this.answer = { query, revision, data: reply.ok ? reply.data : undefined };
    this.asking = false;
    if (isNew) this.refresh();
  }
}

function queryFor(first: Choice, second?: Choice): string {
  if (first.type === "block") return `data get block ${first.cell.join(" ")}`;
  if (first.type === "player") return `player ${first.name}`;
  return second?.type === "item"
    ? `explain ${first.id} ${second.id}`
    : `data get entity ${first.id}`;
}
