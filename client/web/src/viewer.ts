import { Aim } from "./control/aim";
import { Cutaway } from "./control/cutaway";
import { Driver } from "./control/driver";
import { Pointer } from "./control/pointer";
import { Selection } from "./control/selection";
import { Travel } from "./control/travel";
import { Meter } from "./meter";
import { type Changes, Mirror } from "./mirror/mirror";
import { Connection } from "./net/connection";
import { Subscription } from "./net/subscription";
import { Bodies } from "./scene/bodies";
import { Clumps } from "./scene/clumps";
import { Effects } from "./scene/effects";
import { Eyes } from "./scene/eyes";
import { Heat } from "./scene/heat";
import { Highlights } from "./scene/highlights";
import { Players } from "./scene/players";
import { Rig } from "./scene/rig";
import { type Layer, Stage } from "./scene/stage";
import { Workbench } from "./setup/workbench";
import { Backdrop } from "./terrain/backdrop";
import { Terrain } from "./terrain/terrain";
import { Labels } from "./ui/labels";

const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** The parts of the viewer, and the loop that draws whenever one of them has changed. */
export class Viewer {
  readonly mirror = new Mirror();
  readonly connection = new Connection(this.mirror);
  readonly stage = new Stage();
  readonly rig = new Rig(this.stage.canvas);
  readonly subscription = new Subscription(this.connection, this.mirror, this.rig);
  readonly selection = new Selection(this.mirror);
  readonly players = new Players(this.mirror);
  readonly terrain = new Terrain(this.mirror, this.rig);
  readonly cutaway = new Cutaway(this);
  readonly heat = new Heat(this.mirror, this.rig, this.stage.origin);
  readonly effects = new Effects(this.mirror);
  readonly eyes = new Eyes(this.mirror);
  readonly bodies = new Bodies(this.mirror, this.stage.origin);
  readonly labels = new Labels(this.mirror, this.rig, this.players, this.selection);
  readonly driver = new Driver(this.connection, this.mirror, this.rig, this.players);
  readonly aim = new Aim(this.mirror, this.rig);
  readonly workbench = new Workbench(this);
  readonly pointer = new Pointer(this);
  readonly travel = new Travel(this);
  readonly updating = new Meter();
  private readonly layers: Layer[] = [
    this.terrain,
    new Backdrop(this.mirror, this.stage.origin),
    new Clumps(this.mirror, this.stage.origin),
    this.players,
    this.effects,
    this.eyes,
    this.bodies,
    this.heat,
    this.workbench,
    new Highlights(this),
  ];
  private before = 0;

  start(): void {
    this.stage.add(this.layers);
    this.mirror.changed.listen((changes) => this.take(changes));
    this.subscription.found.listen(() => this.cutaway.uncoverItems());
    this.connection.connect();
    this.stage.renderer.setAnimationLoop(() => this.turn(performance.now()));
  }

  /** Whether the scene shows all of the view, and the camera has come to rest. */
  get settled(): boolean {
    const moving = this.rig.flying || this.travel.underWay || this.subscription.approaching;
    return this.subscription.arrived && this.terrain.complete && !moving;
  }

  private take(changes: Changes): void {
    for (const layer of this.layers) layer.take?.(changes);
  }

  private turn(now: number): void {
    const seconds = (now - this.before) / 1000;
    this.before = now;
    const changed = this.updating.time(() => this.update(now, seconds));
    this.updating.endRound();
    const alive =
      this.connection.state === "live" && !this.mirror.status.pace.frozen && !calm.matches;
    if (alive) this.stage.passTime(seconds);
    if (changed || alive) this.stage.draw(this.rig);
  }

  private update(now: number, seconds: number): boolean {
    this.mirror.items.interpolation.advance(now);
    let changed = this.rig.update(seconds);
    changed = this.stage.keepUpWith(this.rig) || changed;
    for (const layer of this.layers) changed = layer.update(now) || changed;
    this.subscription.update(now);
    this.travel.update();
    this.driver.update();
    this.labels.update(now, changed);
    return changed;
  }
}
