import { Vector3 } from "three";
import type { Viewer } from "../viewer";
import { boxOf } from "./choice-box";
import { targetToFollow } from "./clear-of-card";
import { type Choice, isSame } from "./selection";

/** Keeps the camera on the selection, for only as long as the inspector shows that one thing. */
export class Following {
  private followed: Choice | null = null;
  private readonly place = () => {
    const box = this.followed && boxOf(this.viewer, this.followed);
    return box && targetToFollow(this.viewer, box.getCenter(new Vector3()));
  };

  constructor(private readonly viewer: Viewer) {
    viewer.selection.changed.listen(() => {
      const [first, second] = viewer.selection.choices;
      if (!this.on) return;
      if (first && !second && this.followed && isSame(first, this.followed)) this.followed = first;
      else viewer.rig.follow(null);
    });
  }

  get on(): boolean {
    return this.viewer.rig.followTarget === this.place;
  }

  toggle(): void {
    const { driver, rig, selection } = this.viewer;
    const wasOn = this.on;
    [this.followed] = selection.choices;
    driver.release();
    rig.follow(wasOn ? null : this.place);
  }
}
