import type { Viewer } from "../viewer";
import { element, write } from "./dom";

/** Says that a save or a build stands as it was saved, until its first tick. */
export class StartNotice {
  private readonly text = element("span");
  private readonly start = element(
    "button",
    {
      type: "button",
      className: "primary",
      onclick: () => this.viewer.connection.act("tick unfreeze"),
    },
    "Start",
  );
  readonly element = element(
    "div",
    { className: "card notice as-saved", role: "status", hidden: true },
    this.text,
    this.start,
  );

  constructor(private readonly viewer: Viewer) {}

  refresh(): void {
    const { connection, mirror } = this.viewer;
    const { source } = mirror.welcome.world;
    const { tick, pace, playback } = mirror.status;
    const waits = source !== null && tick === 0 && pace.frozen && !playback;
    this.element.hidden = !waits || connection.state !== "live";
    const advice = connection.canQuery ? "" : " Starting it needs the token.";
    write(this.text, `This ${source} is frozen, as it was saved.${advice}`);
    this.start.hidden = !connection.canQuery;
  }
}
