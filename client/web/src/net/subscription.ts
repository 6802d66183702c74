import { actionIn } from "../mirror/action";
import type { Mirror } from "../mirror/mirror";
import type { Rig } from "../scene/rig";
import { Signal } from "../signal";
import { clearArea } from "../ui/clear-area";
import type { Connection } from "./connection";
import type { Box, View } from "./protocol";

const ITEMS_MAX = 150_000;
const FRAME_RATE = 20;
const HIDDEN_FRAME_RATE = 1;
const LOOK_EVERY_MS = 200;
// A large machine that runs may change its blocks faster than they come.
const BLOCKS_WAIT_MS_MAX = 5000;

/** Asks the server for what the camera sees, having first asked it where the action is. */
export class Subscription {
  /** The camera has come to rest on the action, and all around it has arrived. */
  readonly found = new Signal();
  /** True from the framing of the action until `found`. */
  approaching = false;
  private searching = true;
  /** Whether the search is the first of its connection. */
  private fresh = false;
  private world = "";
  private lookedAt = 0;
  private searchedAt = 0;

  constructor(
    private readonly connection: Connection,
    private readonly mirror: Mirror,
    private readonly rig: Rig,
  ) {
    connection.opening.listen(() => {
      this.searching = true;
      connection.view = this.view(null);
    });
    mirror.changed.listen(({ fresh }) => {
      if (fresh) [this.fresh, this.searchedAt] = [true, performance.now()];
    });
    document.addEventListener("visibilitychange", () => this.ask());
  }

  get arrived(): boolean {
    const { region, loading } = this.mirror.status;
    return !this.searching && !loading && String(region) === String(this.rig.region());
  }

  /** Points the camera at the busiest part of the whole world. */
  findAction(): void {
    [this.searching, this.searchedAt] = [true, performance.now()];
    this.ask();
  }

  update(now: number): void {
    if (this.searching) this.frameAction(now);
    if (now - this.lookedAt < LOOK_EVERY_MS) return;
    this.lookedAt = now;
    this.ask();
    if (this.approaching && this.arrived && !this.rig.flying) {
      this.approaching = false;
      this.found.send();
    }
  }

  /** Once the whole world has come, and the panels have taken their places around it. */
  private frameAction(now: number): void {
    const { status, welcome } = this.mirror;
    if (this.connection.state !== "live" || status.region) return;
    const world = JSON.stringify(welcome.world);
    // After a restart of the same world, a camera that the user has placed stays put.
    const stays = this.fresh && this.rig.touched && world === this.world;
    if (!stays) {
      const action = actionIn(this.mirror, now - this.searchedAt < BLOCKS_WAIT_MS_MAX);
      if (!action) return;
      this.rig.frame(action, clearArea(), !this.fresh);
    }
    this.approaching = true;
    this.world = world;
    this.searching = this.fresh = false;
    this.ask();
  }

  private ask(): void {
    if (this.connection.state !== "live") return;
    const view = this.view(this.searching ? null : this.rig.region());
    if (JSON.stringify(view) !== JSON.stringify(this.connection.view)) this.connection.look(view);
  }

  private view(region: Box | null): View {
    return { region, rate: document.hidden ? HIDDEN_FRAME_RATE : FRAME_RATE, max_items: ITEMS_MAX };
  }
}
