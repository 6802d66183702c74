import { Vector3 } from "three";
import type { Choice } from "../control/selection";
import type { Viewer } from "../viewer";
import { button, closer, press } from "./buttons";
import {
  blockDetails,
  type Contents,
  type Explanation,
  type ItemRecord,
  itemDetails,
  playerDetails,
  verdict,
} from "./details";
import { element, fill, write } from "./dom";

/** Describes the selection, and keeps asking the server for what frames leave out. */
export class Inspector {
  private readonly body = element("div", "details");
  private readonly advice = element("span", "advice");
  private readonly follow = button("Follow", () => this.toggleFollowing());
  private readonly takeOver = button("Take over", () => {
    const [choice] = this.viewer.selection.choices;
    if (choice.type !== "player") return;
    this.viewer.driver.take(choice.name);
    this.viewer.selection.choose(null);
  });
  readonly element = element(
    "section",
    { className: "card inspector", ariaLabel: "Inspector" },
    closer(() => this.viewer.selection.choose(null)),
    this.body,
    element("footer", {}, this.advice, this.takeOver, this.follow),
  );
  private answer = { query: "", revision: -1, data: undefined as unknown };
  private asking = false;

  constructor(private readonly viewer: Viewer) {}

  refresh(): void {
    const { selection, connection, rig } = this.viewer;
    const [first, second] = selection.choices;
    this.element.hidden = !first;
    if (!first) return;
    const query = queryFor(first, second);
    this.ask(query);
    fill(
      this.body,
      this.details(first, query === this.answer.query ? this.answer.data : undefined),
    );
    const compare = first.type === "item" && !second ? "Click a second clump to compare" : "";
    write(this.advice, connection.canQuery ? compare : "Details need the token");
    this.follow.hidden = first.type === "block";
    this.takeOver.hidden = first.type !== "player";
    this.takeOver.disabled = !connection.canChange;
    press(this.follow, rig.followTarget !== null);
  }

  private details(first: Choice, data: unknown): HTMLElement[] {
    const { mirror, selection } = this.viewer;
    if (first.type === "block") return blockDetails(mirror, first.cell, data as Contents);
    if (first.type === "player") {
      const player = mirror.status.players.find(({ name }) => name === first.name);
      return playerDetails(player, data as Contents);
    }
    if (selection.items.length === 1) return itemDetails(mirror, first, data as ItemRecord);
    const titles = selection.items.flatMap((item) => itemDetails(mirror, item, undefined, true));
    return data ? [...titles, verdict(data as Explanation)] : titles;
  }

  private async ask(query: string): Promise<void> {
    const { connection, mirror } = this.viewer;
    const { revision } = mirror.status;
    const known = query === this.answer.query && revision === this.answer.revision;
    if (known || this.asking || !connection.canQuery) return;
    this.asking = true;
    const reply = await connection.command(query);
    this.answer = { query, revision, data: reply.ok ? reply.data : undefined };
    this.asking = false;
  }

  private toggleFollowing(): void {
    const { rig, selection, driver } = this.viewer;
    const [choice] = selection.choices;
    const following = rig.followTarget !== null;
    driver.release();
    rig.follow(following ? null : () => this.placeOf(choice));
  }

  private placeOf(choice: Choice): Vector3 | null {
    const { mirror, players } = this.viewer;
    if (choice.type === "player") return players.placeOf(choice.name, 1.3);
    if (choice.type === "block") return new Vector3(...choice.cell);
    const row = mirror.items.find(choice.id);
    return row < 0 ? null : mirror.items.shownAt(row);
  }
}

function queryFor(first: Choice, second?: Choice): string {
  if (first.type === "block") return `data get block ${first.cell.join(" ")}`;
  if (first.type === "player") return `player ${first.name}`;
  return second?.type === "item"
    ? `explain ${first.id} ${second.id}`
    : `data get entity ${first.id}`;
}
