import { CameraKeys } from "../control/camera-keys";
import { freeKeysAfterClicks, isTaken, leaveControl } from "../control/keys";
import { MeasurePanel } from "../setup/panel";
import { ToolSettings } from "../setup/tool-settings";
import type { Viewer } from "../viewer";
import { Console } from "./console";
import { CutawayBar } from "./cutaway-bar";
import { element } from "./dom";
import { Drawers } from "./drawers";
import { Hints } from "./hints";
import { Inspector } from "./inspector";
import { Notices } from "./notices";
import { PlacesPanel } from "./places";
import { RulesPanel } from "./rules";
import { StartNotice } from "./start-notice";
import { StatsPanel } from "./stats";
import { Timeline } from "./timeline";
import { Toolbar } from "./toolbar";
import { WalkBar } from "./walk-bar";

const REFRESH_MS = 200;
const largeWindow = matchMedia("(min-width: 1100px) and (min-height: 600px)");

/** A part of the interface, which shows the viewer's state when asked to. */
export interface Panel {
  readonly element: HTMLElement;
  refresh(): void;
}

/** Everything that lies over the scene. */
export function createInterface(viewer: Viewer): HTMLElement[] {
  const { connection, mirror, selection, driver, workbench, heat, cutaway, rig } = viewer;
  const stats = new StatsPanel(connection, mirror);
  const inspector = new Inspector(viewer);
  const rules = new RulesPanel(connection, mirror);
  const commands = new Console(connection);
  const notices = new Notices(connection, mirror);
  const asSaved = new StartNotice(viewer);
  const places = new PlacesPanel(viewer);
  const measure = new MeasurePanel(viewer);
  const bars = [new CutawayBar(viewer), new ToolSettings(viewer), new WalkBar(viewer)];
  const hints = new Hints(viewer, ...bars);
  const timeline = new Timeline(connection, mirror);
  const toolbar = new Toolbar(viewer, { rules, places, measure, commands });
  const panels: Panel[] = [
    stats,
    inspector,
    rules,
    places,
    measure,
    notices,
    asSaved,
    hints,
    ...bars,
    timeline,
    toolbar,
  ];

  const refresh = () => {
    for (const panel of panels) panel.refresh();
  };
  setInterval(refresh, REFRESH_MS);
  for (const part of [connection, selection, driver, workbench, heat, cutaway, rig])
    part.changed.listen(refresh);
  rules.element.hidden = true;
  let hasBeenLive = false;
  connection.changed.listen(() => {
    if (connection.state !== "live" || hasBeenLive) return;
    hasBeenLive = true;
    const first = mirror.welcome.world.source === "build" ? measure : rules;
    if (largeWindow.matches && first.element.hidden) first.toggle();
  });
  refresh();
  const inspecting = { element: inspector.element, toggle: () => selection.choose(null) };
  const drawers = new Drawers([places, measure, rules], [inspecting, commands]);
  drawers.giveWayTo(workbench.changed, () => workbench.tool);
  drawers.giveWayTo(driver.changed, () => driver.name);
  drawers.giveWayTo(cutaway.changed, () => cutaway.on);
  drawers.giveWayTo(heat.changed, () => heat.on);

  freeKeysAfterClicks();
  new CameraKeys(viewer);
  addEventListener("keydown", (event) => {
    if (isTaken(event)) return;
    if (event.key === "/") {
      event.preventDefault();
      commands.open();
    } else if (event.key === "Escape") {
      driver.release();
      rig.follow(null);
      workbench.pickUp(null);
      selection.choose(null);
      leaveControl();
    } else if (!event.repeat || event.key === ".") {
      const shortcut = toolbar.shortcuts.get(event.key.toLowerCase());
      if (shortcut) event.preventDefault(); // or the key would be typed into a field that it opens
      shortcut?.click();
    }
  });

  const group = (name: string, ...parts: { element: HTMLElement }[]) =>
    element("div", name, ...parts.map((part) => part.element));
  return [
    element(
      "main",
      {},
      group("left", stats, inspector),
      group("top", notices, asSaved),
      group("right", places, measure, rules),
      group("tray", commands, hints),
      group("bottom", timeline, toolbar),
    ),
    notices.dialog.element,
  ];
}
